#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <clespan/engines/scatter.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/impl/centroids.hpp>
#include <clespan/ops/neighbors/impl/bounds.hpp>
#include <clespan/ops/neighbors/impl/graph_state.hpp>
#include <clespan/ops/neighbors/impl/point_tree.hpp>
#include <clespan/ops/neighbors/proximity.hpp>

namespace clespan::detail {

/// The objects of a call's first input, and a tree of their centroids.
struct located_objects {
  located_objects(call& call, const voxel_spacing& spacing)
      : pixel(call.op.name(), spacing, call.extents()),
        index(call.op, call.src()),
        tree(call.op, centroids_by_rank(call.op, index, false), pixel) {}

  [[nodiscard]] std::size_t rows() const { return index.count() + 1; }

  [[nodiscard]] neighbor_graph graph(key_lists neighbors, bool is_directed) const {
    return access::make<neighbor_graph>(std::make_shared<const graph_state>(
        device_graph{std::move(neighbors), index.ids()}, pixel, is_directed));
  }

  pixel_size pixel;
  label_index index;
  point_tree tree;
};

CLESPAN_DECL neighbor_graph proximal_neighbors(call& call, const proximity_options& options) {
  call.needs_whole_image();
  const auto [least, most] =
      checked_bounds(call.op.name(), options.min_distance, options.max_distance);
  const located_objects objects(call, options.spacing);
  return objects.graph(objects.tree.within(least, most).sorted(call.op, objects.rows()), false);
}

CLESPAN_DECL neighbor_graph nearest_neighbors(call& call, std::int64_t n,
                                              const neighbor_options& options) {
  call.needs_whole_image();
  const std::size_t count = checked_neighbor_count(call.op.name(), n);
  const located_objects objects(call, options.spacing);
  return objects.graph(objects.tree.nearest(count), true);
}

CLESPAN_DECL void proximal_neighbor_count(call& call, const proximity_options& options) {
  call.needs_whole_image();
  const auto [least, most] =
      checked_bounds(call.op.name(), options.min_distance, options.max_distance);
  const located_objects objects(call, options.spacing);
  spread_by_id(call, objects.index,
               objects.tree.within(least, most).lengths(call.op, objects.rows()), 0, 0);
}

CLESPAN_DECL void proximal_neighbor_count_map(call& call, const proximity_options& options) {
  call.needs_whole_image();
  const auto [least, most] =
      checked_bounds(call.op.name(), options.min_distance, options.max_distance);
  const array_ref& dst = call.dst();
  const located_objects objects(call, options.spacing);
  objects.index.paint(objects.tree.within(least, most).lengths(call.op, objects.rows()), dst);
}

}  // namespace clespan::detail
