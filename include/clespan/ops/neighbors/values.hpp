#pragma once

#include <cstdint>

#include <clespan/ops/neighbors/relation.hpp>

namespace clespan {

/// The choices of count_touching_neighbors().
struct neighbor_count_options {
  /// Whether the background is left out. If it is not, all positive entries of a matrix count.
  bool ignore_background = true;
};

namespace detail {

void count_touching_neighbors(call& call, const graph_state* graph,
                              const neighbor_count_options& options);
void summarise_values(call& call, const term& neighbors, const graph_state* graph,
                      list_summary how);

template <class Values>
const Values& as_values(const Values& values) {
  static_assert(Values::rank() == 1, "clespan: the values are a vector, and come first");
  return values;
}

}  // namespace detail

/// The number of neighbours of each object. A matrix need not be square.
/// Throws shape_error if `dst` has another length.
CLESPAN_FORMS(count_touching_neighbors, (neighbor_relation Neighbors), (const Neighbors& neighbors),
              (const neighbor_count_options& options = {}), returns<std::uint32_t, 1>,
              detail::count_touching_neighbors, array_of(neighbors), graph_of(neighbors), options);
CLESPAN_EXPLAIN_MISTAKES(count_touching_neighbors);

/// The least of each object's value and its neighbours', skipping NaN. This and the other summaries
/// throw shape_error if a length differs.
CLESPAN_OPERATION(minimum_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<pixel_of<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::minimum);

/// The greatest of each object's value and its neighbours', skipping NaN.
CLESPAN_OPERATION(maximum_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<pixel_of<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::maximum);

/// The median of each object's value and its neighbours', skipping NaN; of an even count, the upper
/// of the middle two.
CLESPAN_OPERATION(median_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<pixel_of<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::median);

/// The most frequent of the values of each object's neighbours, without its own and skipping NaN. A
/// tie goes to the least, and no neighbours give 0.
CLESPAN_OPERATION(mode_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<pixel_of<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::mode);

/// The mean of each object's value and its neighbours'.
CLESPAN_OPERATION(mean_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<real_for<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::mean);

/// The population's standard deviation of each object's value and its neighbours'.
CLESPAN_OPERATION(standard_deviation_of_touching_neighbors,
                  (const Src& values, const neighbor_relation auto& neighbors), (),
                  returns<real_for<Src>>, detail::summarise_values, as_values(values),
                  array_of(neighbors), graph_of(neighbors), list_summary::deviation);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/values.ipp>
#endif
