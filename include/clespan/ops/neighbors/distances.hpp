#pragma once

#include <cstdint>

#include <clespan/ops/neighbors/relation.hpp>

namespace clespan {

namespace detail {

enum class extreme : std::uint8_t { nearest, farthest };

void generate_distance_matrix(call& call, const term& points1, const neighbor_options& options);
void summarise_links(call& call, const term& neighbors, const graph_state* graph, list_summary how);
void summarise_columns(call& call, list_summary how, extreme which, std::int64_t n);

template <class Points>
const Points& with_two_axes(const Points& points) {
  static_assert(Points::rank() == 2, "clespan: a distance matrix or point list has two axes");
  return points;
}

}  // namespace detail

/// The Euclidean distances between two lists of n and m points, one in each row, as a matrix of
/// shape (m + 1, n + 1): entry (j + 1, i + 1) is from `points0[i]` to `points1[j]`, and row and
/// column 0 are 0. Throws shape_error if the points differ in length, and out_of_memory.
CLESPAN_FORMS(generate_distance_matrix, (readable Points0, readable Points1),
              (const Points0& points0, const Points1& points1),
              (const neighbor_options& options = {}), returns<real_for<Points0, Points1>>,
              detail::generate_distance_matrix, with_two_axes(points0), with_two_axes(points1),
              options);
CLESPAN_EXPLAIN_MISTAKES(generate_distance_matrix);

/// The least distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies.
CLESPAN_OPERATION(minimum_distance_touching_neighbors,
                  (const Src& source, const neighbor_relation auto& neighbors), (),
                  returns<real_for<Src>, 1>, detail::summarise_links, with_two_axes(source),
                  array_of(neighbors), graph_of(neighbors), list_summary::minimum);

/// As minimum_distance_touching_neighbors(), for the greatest.
CLESPAN_OPERATION(maximum_distance_touching_neighbors,
                  (const Src& source, const neighbor_relation auto& neighbors), (),
                  returns<real_for<Src>, 1>, detail::summarise_links, with_two_axes(source),
                  array_of(neighbors), graph_of(neighbors), list_summary::maximum);

/// As minimum_distance_touching_neighbors(), for the mean.
CLESPAN_OPERATION(mean_distance_touching_neighbors,
                  (const Src& source, const neighbor_relation auto& neighbors), (),
                  returns<real_for<Src>, 1>, detail::summarise_links, with_two_axes(source),
                  array_of(neighbors), graph_of(neighbors), list_summary::mean);

/// The greatest of the `n` least distances in each column, or of all if there are fewer. Row 0 is
/// left out. So is the diagonal of a square matrix unless some entry of it is positive, as between
/// two lists of points. Throws argument_error if `n` is below 1.
CLESPAN_OPERATION(maximum_distance_n_nearest_neighbors, (const Src& distances),
                  (whole<std::int64_t> n = 1), returns<real_for<Src>, 1>, detail::summarise_columns,
                  array_of(distances), list_summary::maximum, extreme::nearest, n);

/// As maximum_distance_n_nearest_neighbors(), for their mean.
CLESPAN_OPERATION(mean_distance_n_nearest_neighbors, (const Src& distances),
                  (whole<std::int64_t> n = 1), returns<real_for<Src>, 1>, detail::summarise_columns,
                  array_of(distances), list_summary::mean, extreme::nearest, n);

/// As mean_distance_n_nearest_neighbors(), for the `n` greatest distances.
CLESPAN_OPERATION(mean_distance_n_farthest_neighbors, (const Src& distances),
                  (whole<std::int64_t> n = 1), returns<real_for<Src>, 1>, detail::summarise_columns,
                  array_of(distances), list_summary::mean, extreme::farthest, n);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/distances.ipp>
#endif
