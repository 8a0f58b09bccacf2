#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/neighbors/relation.hpp>
#include <clespan/ops/neighbors/summary.hpp>

namespace clespan {

/// The choices of count_touching_neighbors().
struct neighbor_count_options {
  /// Whether the background is left out. If it is not, all positive entries of a matrix count.
  bool ignore_background = true;
};

namespace detail {

array_ref count_relation(const relation& neighbors, const sized_output& output,
                         bool with_background);

array_ref summarise_by_row(std::string_view name, list_summary how, const array_ref& values,
                           const relation& neighbors, const sized_output& output);

template <list_summary How, class Values, class Neighbors, class... Dst>
auto summarise_values(std::string_view name, const Values& values, const Neighbors& neighbors,
                      const Dst&... dst) {
  static_assert(rank_of<Values> == 1, "clespan: the values are a vector, and come first");
  const array_ref& in = ref_of(values);
  return with_sized_output<list_summary_type<How, Values>, 1>(
      [&](const sized_output& output) {
        return summarise_by_row(name, How, in, relation(neighbors), output);
      },
      dst...);
}

}  // namespace detail

/// The number of neighbours of each object. A matrix need not be square.
/// Throws shape_error if `dst` has another length.
template <neighbor_relation Neighbors, writable Dst>
void count_touching_neighbors(const Neighbors& neighbors, Dst&& dst,
                              const neighbor_count_options& options = {}) {
  detail::count_relation(detail::relation(neighbors), detail::sized_output(detail::ref_of(dst)),
                         !options.ignore_background);
}

/// As above, into a new uint32 vector.
template <neighbor_relation Neighbors>
[[nodiscard]] auto count_touching_neighbors(const Neighbors& neighbors,
                                            const neighbor_count_options& options = {}) {
  return detail::access::make<device_array<std::uint32_t, 1>>(
      detail::count_relation(detail::relation(neighbors), detail::sized_output(pixel_type::uint32),
                             !options.ignore_background));
}

/// The least of each object's value and its neighbours', skipping NaN.
/// A new vector is of the values' type. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto minimum_of_touching_neighbors(const Values& values, const Neighbors& neighbors,
                                                 Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::minimum>("minimum_of_touching_neighbors",
                                                                 values, neighbors, dst...);
}

/// The greatest of each object's value and its neighbours', skipping NaN.
/// A new vector is of the values' type. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto maximum_of_touching_neighbors(const Values& values, const Neighbors& neighbors,
                                                 Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::maximum>("maximum_of_touching_neighbors",
                                                                 values, neighbors, dst...);
}

/// The median of each object's value and its neighbours', skipping NaN; of an even count, the upper
/// of the middle two.
/// A new vector is of the values' type. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto median_of_touching_neighbors(const Values& values, const Neighbors& neighbors,
                                                Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::median>("median_of_touching_neighbors",
                                                                values, neighbors, dst...);
}

/// The most frequent of the values of each object's neighbours, without its own and skipping NaN.
/// A tie goes to the least, and no neighbours give 0.
/// A new vector is of the values' type. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto mode_of_touching_neighbors(const Values& values, const Neighbors& neighbors,
                                              Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::mode>("mode_of_touching_neighbors", values,
                                                              neighbors, dst...);
}

/// The mean of each object's value and its neighbours'.
/// A new vector is real. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto mean_of_touching_neighbors(const Values& values, const Neighbors& neighbors,
                                              Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::mean>("mean_of_touching_neighbors", values,
                                                              neighbors, dst...);
}

/// The population's standard deviation of each object's value and its neighbours'.
/// A new vector is real. Throws shape_error if a length differs.
template <readable Values, neighbor_relation Neighbors, writable... Dst>
[[nodiscard]] auto standard_deviation_of_touching_neighbors(const Values& values,
                                                            const Neighbors& neighbors,
                                                            Dst&&... dst) {
  return detail::summarise_values<detail::list_summary::deviation>(
      "standard_deviation_of_touching_neighbors", values, neighbors, dst...);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/values.ipp>
#endif
