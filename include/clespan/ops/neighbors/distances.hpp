#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/launch/sized_output.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/neighbors/bounds.hpp>
#include <clespan/ops/neighbors/relation.hpp>
#include <clespan/ops/neighbors/summary.hpp>

namespace clespan {
namespace detail {

array_ref fill_distance_matrix(const array_ref& across, const array_ref& down,
                               const sized_output& output, const voxel_spacing& spacing);

/// `source` is a distance matrix if the neighbours are a matrix, and otherwise their points.
array_ref summarise_links(std::string_view name, list_summary how, const array_ref& source,
                          const relation& neighbors, const sized_output& output);

template <list_summary How, class Source, class Neighbors, class... Dst>
auto summarise_distances(std::string_view name, const Source& source, const Neighbors& neighbors,
                         const Dst&... dst) {
  static_assert(rank_of<Source> == 2, "clespan: a distance matrix or point list has two axes");
  const array_ref& in = ref_of(source);
  const auto fill = [&](const sized_output& output) {
    return summarise_links(name, How, in, relation(neighbors), output);
  };
  return with_sized_output<real_for<Source>, 1>(fill, dst...);
}

enum class extreme : std::uint8_t { nearest, farthest };

array_ref summarise_columns(std::string_view name, list_summary how, extreme which,
                            const array_ref& matrix, std::int64_t n, const sized_output& output);

template <class Matrix, class... Dst>
auto summarise_extremes(std::string_view name, list_summary how, extreme which,
                        const Matrix& distances, std::int64_t n, const Dst&... dst) {
  require_dense_matrix<Matrix>();
  const array_ref& in = ref_of(distances);
  const auto fill = [&](const sized_output& out) {
    return summarise_columns(name, how, which, in, n, out);
  };
  return with_sized_output<real_for<Matrix>, 1>(fill, dst...);
}

}  // namespace detail

/// The Euclidean distances between two lists of n and m points, one in each row, as a matrix of
/// shape (m + 1, n + 1): entry (j + 1, i + 1) is from `points0[i]` to `points1[j]`, and row and
/// column 0 are 0. Throws shape_error if the points differ in length, and out_of_memory.
template <readable Points0, readable Points1, writable Dst>
void generate_distance_matrix(const Points0& points0, const Points1& points1, Dst&& dst,
                              const neighbor_options& options = {}) {
  static_assert(detail::rank_of<Points0> == 2 && detail::rank_of<Points1> == 2,
                "clespan: a point list has one row for each point");
  detail::fill_distance_matrix(detail::ref_of(points0), detail::ref_of(points1),
                               detail::sized_output(detail::ref_of(dst)), options.spacing);
}

/// As above, into a new real matrix.
template <readable Points0, readable Points1>
[[nodiscard]] auto generate_distance_matrix(const Points0& points0, const Points1& points1,
                                            const neighbor_options& options = {}) {
  static_assert(detail::rank_of<Points0> == 2 && detail::rank_of<Points1> == 2,
                "clespan: a point list has one row for each point");
  using real = detail::real_for<Points0, Points1>;
  return detail::access::make<device_array<real, 2>>(
      detail::fill_distance_matrix(detail::ref_of(points0), detail::ref_of(points1),
                                   detail::sized_output(pixel_type_of<real>), options.spacing));
}

/// The least distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto minimum_distance_touching_neighbors(const Source& source,
                                                       const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::minimum>(
      "minimum_distance_touching_neighbors", source, neighbors, dst...);
}

/// The greatest distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto maximum_distance_touching_neighbors(const Source& source,
                                                       const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::maximum>(
      "maximum_distance_touching_neighbors", source, neighbors, dst...);
}

/// The mean distance from each object to its neighbours, or 0 if it has none. With a matrix of
/// neighbours, `source` is a matrix of distances, and the background is left out. With a graph it
/// has one point for each object, in pixels, and the graph's spacing applies. A new vector is real.
template <readable Source, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto mean_distance_touching_neighbors(const Source& source,
                                                    const Neighbors& neighbors, Dst&&... dst) {
  return detail::summarise_distances<detail::list_summary::mean>("mean_distance_touching_neighbors",
                                                                 source, neighbors, dst...);
}

/// The greatest of the `n` least distances in each column, or of all if there are fewer. Row 0 is
/// left out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void maximum_distance_n_nearest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("maximum_distance_n_nearest_neighbors", detail::list_summary::maximum,
                             detail::extreme::nearest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto maximum_distance_n_nearest_neighbors(const Matrix& distances,
                                                        std::int64_t n = 1) {
  return detail::summarise_extremes("maximum_distance_n_nearest_neighbors",
                                    detail::list_summary::maximum, detail::extreme::nearest,
                                    distances, n);
}

/// The mean of the `n` least distances in each column, or of all if there are fewer. Row 0 is left
/// out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void mean_distance_n_nearest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("mean_distance_n_nearest_neighbors", detail::list_summary::mean,
                             detail::extreme::nearest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto mean_distance_n_nearest_neighbors(const Matrix& distances, std::int64_t n = 1) {
  return detail::summarise_extremes("mean_distance_n_nearest_neighbors", detail::list_summary::mean,
                                    detail::extreme::nearest, distances, n);
}

/// The mean of the `n` greatest distances in each column, or of all if there are fewer. Row 0 is
/// left out, as is the diagonal of a square matrix. Throws argument_error if `n` is below 1.
template <readable Matrix, writable Dst>
void mean_distance_n_farthest_neighbors(const Matrix& distances, Dst&& dst, std::int64_t n = 1) {
  detail::summarise_extremes("mean_distance_n_farthest_neighbors", detail::list_summary::mean,
                             detail::extreme::farthest, distances, n, dst);
}

/// As above, into a new real vector.
template <readable Matrix>
[[nodiscard]] auto mean_distance_n_farthest_neighbors(const Matrix& distances, std::int64_t n = 1) {
  return detail::summarise_extremes("mean_distance_n_farthest_neighbors",
                                    detail::list_summary::mean, detail::extreme::farthest,
                                    distances, n);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/distances.ipp>
#endif
