#pragma once

#include <string_view>

#include <clespan/ops/neighbors/maps.hpp>

namespace clespan::detail {

CLESPAN_DECL void paint_summaries(std::string_view name, list_summary how, const array_ref& map,
                                  const array_ref& labels, const array_ref& dst,
                                  const neighbor_map_options& options) {
  const operation op(name, dst);
  require_shape(name, "labels", labels.extents, map.extents);
  if (options.radius < 0) {
    fail<argument_error>({name, ": radius cannot be negative, but is ", options.radius});
  }
  if (map.size() == 0) return;
  const array_ref plain = op.input("map", map);
  if (options.radius == 0) {
    convert_pixels(op, plain, dst, rounding::to_nearest);
    return;
  }
  const label_index index(op, labels);
  const device_graph graph = touching_objects(op, index);
  const term values = formula(map.type, "a[max(b, 0L)]", {table_term(plain), index.first_pixels()});
  const list_summariser summarise(op, how, map.type, dst.type);
  const array_ref results =
      summarise.of_neighbors(within_steps(op, graph.neighbors, options.radius), stored(op, values),
                             options.ignore_background ? array_ref() : graph.background_faces);
  fill_with_zeros(op.line(), box_of(results, {0}, {1}, name));
  index.paint(results, dst);
}

CLESPAN_DECL void paint_neighbor_counts(const operation& op, const label_index& index,
                                        const array_ref& dst) {
  index.paint(count_neighbors(op, touching_objects(op, index).neighbors), dst);
}

}  // namespace clespan::detail
