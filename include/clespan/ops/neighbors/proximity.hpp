#pragma once

#include <cstdint>
#include <limits>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/neighbors/graph.hpp>

namespace clespan {

/// Which objects are near one another: those whose centroids lie at a distance in this range, with
/// both bounds included.
struct proximity_options {
  double min_distance = 0;  ///< The least distance of a neighbour.
  /// The greatest; a negative one sets no limit.
  double max_distance = std::numeric_limits<double>::infinity();
  voxel_spacing spacing{};  ///< The unit of the distances.
};

namespace detail {
neighbor_graph proximal_neighbors(call& call, const proximity_options& options);
neighbor_graph nearest_neighbors(call& call, std::int64_t n, const neighbor_options& options);
void proximal_neighbor_count(call& call, const proximity_options& options);
void proximal_neighbor_count_map(call& call, const proximity_options& options);
}  // namespace detail

/// The graph of the objects whose centroids lie within a range of distances. Distances have the
/// precision of a float. Throws argument_error for a bad label, range or spacing, and out_of_memory
/// if there are too many pairs.
template <readable Labels>
[[nodiscard]] neighbor_graph proximal_neighbors(const Labels& labels,
                                                const proximity_options& options) {
  return detail::run_for_answer("proximal_neighbors", detail::proximal_neighbors,
                                detail::as_labels(labels), options);
}
CLESPAN_EXPLAIN_MISTAKES(proximal_neighbors);

/// The directed graph from each object to the `n` others with the nearest centroids, or to all if
/// there are fewer. A tie goes to the lesser id. Throws argument_error if `n` is below 1.
template <readable Labels>
[[nodiscard]] neighbor_graph nearest_neighbors(const Labels& labels, whole<std::int64_t> n,
                                               const neighbor_options& options = {}) {
  return detail::run_for_answer("nearest_neighbors", detail::nearest_neighbors,
                                detail::as_labels(labels), n, options);
}
CLESPAN_EXPLAIN_MISTAKES(nearest_neighbors);

/// The number of proximal_neighbors() of each id from 0 to the highest, with 0 where no object has
/// the id. The pairs are not listed. Throws shape_error if `dst` has another length, and
/// argument_error if the ids are too sparse for such a vector.
CLESPAN_OPERATION(proximal_neighbor_count, (const Src& labels),
                  (const proximity_options& options = {}), returns<std::uint32_t, 1>,
                  detail::proximal_neighbor_count, as_labels(labels), options);

/// Paints each object with its number of proximal_neighbors(), and the background with 0. The pairs
/// are not listed. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(proximal_neighbor_count_map, (const Src& labels),
                  (const proximity_options& options = {}), returns<std::uint32_t>,
                  detail::proximal_neighbor_count_map, as_labels(labels), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/proximity.ipp>
#endif
