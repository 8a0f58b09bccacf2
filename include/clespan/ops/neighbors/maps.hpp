#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/launch/sized_output.hpp>
#include <clespan/ops/label/per_object.hpp>
#include <clespan/ops/neighbors/touching.hpp>
#include <clespan/ops/neighbors/values.hpp>

namespace clespan {

/// The choices of the maps that summarise the values of touching objects.
struct neighbor_map_options {
  /// How many steps from object to touching object a neighbour may be away; 0 copies the map.
  std::int64_t radius = 1;
  /// If false, the background's value counts for the objects that touch it themselves.
  bool ignore_background = true;
};

namespace detail {

void paint_summaries(std::string_view name, list_summary how, const array_ref& map,
                     const array_ref& labels, const array_ref& dst,
                     const neighbor_map_options& options);

template <list_summary How, class Map, class Labels, class... Dst>
auto map_neighbors(std::string_view name, const Map& map, const Labels& labels,
                   const neighbor_map_options& options, const Dst&... dst) {
  require_labels<Labels>();
  require_same_rank<Map, Labels>();
  const array_ref& in = ref_of(map);
  const auto fill = [&](const sized_output& output) {
    array_ref out = output.of_shape(operation(name, output.anchor(in)), in.extents);
    paint_summaries(name, How, in, ref_of(labels), out, options);
    return out;
  };
  return with_sized_output<list_summary_type<How, Map>, rank_of<Map>>(fill, dst...);
}

void paint_neighbor_counts(const operation& op, const label_index& index, const array_ref& dst);

}  // namespace detail

/// Paints each object with its number of touching_neighbors(), and the background with 0, in `dst`
/// or a new uint32 array. Throws shape_error if the shapes differ.
template <readable Labels, writable... Dst>
[[nodiscard]] auto touching_neighbor_count_map(const Labels& labels, Dst&&... dst) {
  return detail::per_object<std::uint32_t>(
      "touching_neighbor_count_map", labels,
      [](const auto&... step) { detail::paint_neighbor_counts(step...); }, dst...);
}

/// Paints each object with minimum_of_touching_neighbors(), and the background with 0. An object's
/// value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void minimum_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                       const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::minimum>("minimum_of_touching_neighbors_map", map,
                                                       labels, options, dst);
}

/// As above, into a new array of the map's type.
template <readable Map, readable Labels>
[[nodiscard]] auto minimum_of_touching_neighbors_map(const Map& map, const Labels& labels,
                                                     const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::minimum>("minimum_of_touching_neighbors_map",
                                                              map, labels, options);
}

/// Paints each object with maximum_of_touching_neighbors(), and the background with 0. An object's
/// value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void maximum_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                       const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::maximum>("maximum_of_touching_neighbors_map", map,
                                                       labels, options, dst);
}

/// As above, into a new array of the map's type.
template <readable Map, readable Labels>
[[nodiscard]] auto maximum_of_touching_neighbors_map(const Map& map, const Labels& labels,
                                                     const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::maximum>("maximum_of_touching_neighbors_map",
                                                              map, labels, options);
}

/// Paints each object with median_of_touching_neighbors(), and the background with 0. An object's
/// value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void median_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                      const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::median>("median_of_touching_neighbors_map", map,
                                                      labels, options, dst);
}

/// As above, into a new array of the map's type.
template <readable Map, readable Labels>
[[nodiscard]] auto median_of_touching_neighbors_map(const Map& map, const Labels& labels,
                                                    const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::median>("median_of_touching_neighbors_map",
                                                             map, labels, options);
}

/// Paints each object with mode_of_touching_neighbors(), and the background with 0. An object's
/// value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void mode_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                    const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::mode>("mode_of_touching_neighbors_map", map, labels,
                                                    options, dst);
}

/// As above, into a new array of the map's type.
template <readable Map, readable Labels>
[[nodiscard]] auto mode_of_touching_neighbors_map(const Map& map, const Labels& labels,
                                                  const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::mode>("mode_of_touching_neighbors_map", map,
                                                           labels, options);
}

/// Paints each object with mean_of_touching_neighbors(), and the background with 0. An object's
/// value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void mean_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                    const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::mean>("mean_of_touching_neighbors_map", map, labels,
                                                    options, dst);
}

/// As above, into a new real array.
template <readable Map, readable Labels>
[[nodiscard]] auto mean_of_touching_neighbors_map(const Map& map, const Labels& labels,
                                                  const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::mean>("mean_of_touching_neighbors_map", map,
                                                           labels, options);
}

/// Paints each object with standard_deviation_of_touching_neighbors(), and the background with 0.
/// An object's value is that of `map` at its first pixel. Throws shape_error if the shapes differ.
template <readable Map, readable Labels, writable Dst>
void standard_deviation_of_touching_neighbors_map(const Map& map, const Labels& labels, Dst&& dst,
                                                  const neighbor_map_options& options = {}) {
  detail::map_neighbors<detail::list_summary::deviation>(
      "standard_deviation_of_touching_neighbors_map", map, labels, options, dst);
}

/// As above, into a new real array.
template <readable Map, readable Labels>
[[nodiscard]] auto standard_deviation_of_touching_neighbors_map(
    const Map& map, const Labels& labels, const neighbor_map_options& options = {}) {
  return detail::map_neighbors<detail::list_summary::deviation>(
      "standard_deviation_of_touching_neighbors_map", map, labels, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/maps.ipp>
#endif
