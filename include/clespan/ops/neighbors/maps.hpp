#pragma once

#include <cstdint>

#include <clespan/ops/neighbors/relation.hpp>

namespace clespan {

/// The choices of the maps that summarise the values of touching objects.
struct neighbor_map_options {
  /// How many steps from object to touching object a neighbour may be away; at 0, each pixel
  /// stands alone.
  std::int64_t radius = 1;
  /// If false, the background's value counts for the objects that touch it themselves.
  bool ignore_background = true;
};

namespace detail {
void touching_neighbor_count_map(call& call);
void paint_summaries(call& call, const term& labels, list_summary how,
                     const neighbor_map_options& options);
}  // namespace detail

/// Paints each object with its number of touching_neighbors(). In this map and the others the
/// background is 0, and shapes that differ are a shape_error.
CLESPAN_OPERATION(touching_neighbor_count_map, (const Src& labels), (), returns<std::uint32_t>,
                  detail::touching_neighbor_count_map, as_labels(labels));

/// Paints each object with minimum_of_touching_neighbors(). Its value is that of `map` at its first
/// pixel.
CLESPAN_OPERATION(minimum_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<pixel_of<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::minimum, options);

/// Paints each object with maximum_of_touching_neighbors(). Its value is that of `map` at its first
/// pixel.
CLESPAN_OPERATION(maximum_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<pixel_of<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::maximum, options);

/// Paints each object with median_of_touching_neighbors(). Its value is that of `map` at its first
/// pixel.
CLESPAN_OPERATION(median_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<pixel_of<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::median, options);

/// Paints each object with mode_of_touching_neighbors(). Its value is that of `map` at its first
/// pixel.
CLESPAN_OPERATION(mode_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<pixel_of<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::mode, options);

/// Paints each object with mean_of_touching_neighbors(). Its value is that of `map` at its first
/// pixel.
CLESPAN_OPERATION(mean_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<real_for<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::mean, options);

/// Paints each object with standard_deviation_of_touching_neighbors(). Its value is that of `map`
/// at its first pixel.
CLESPAN_OPERATION(standard_deviation_of_touching_neighbors_map,
                  (const Src& map, const readable_or_frames auto& labels),
                  (const neighbor_map_options& options = {}), returns<real_for<Src>>,
                  detail::paint_summaries, map, of_rank_of<Src>(as_labels(labels)),
                  list_summary::deviation, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/maps.ipp>
#endif
