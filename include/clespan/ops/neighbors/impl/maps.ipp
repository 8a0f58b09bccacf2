#pragma once

#include <cstdint>

#include <clespan/frame/call.hpp>
#include <clespan/ops/neighbors/impl/contacts.hpp>
#include <clespan/ops/neighbors/impl/paths.hpp>
#include <clespan/ops/neighbors/impl/summary.hpp>
#include <clespan/ops/neighbors/maps.hpp>

namespace clespan::detail {

CLESPAN_DECL void touching_neighbor_count_map(call& call) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  const label_index index(call.op, call.src());
  index.paint(count_neighbors(call.op, touching_objects(call.op, index).neighbors), dst);
}

/// The summary of `values` over the objects within the radius, by rank.
CLESPAN_DECL array_ref summarise_within(const operation& op, const device_graph& graph,
                                        const array_ref& values, list_summary how, pixel_type dst,
                                        const neighbor_map_options& options) {
  constexpr std::uint64_t worth_finding_groups = 8;
  const auto radius = static_cast<std::uint64_t>(options.radius);
  const list_summariser summarise(op, how, values.type, dst);
  if (radius > worth_finding_groups) {
    const object_groups groups(op, graph.neighbors);
    // If all of a group summarise the same values, no pairs need be listed.
    if (radius >= groups.enough_steps && how != list_summary::mode && options.ignore_background) {
      const key_lists whole{graph.neighbors.rows, groups.longest,
                            upload(op.line(), groups.offsets, op.name()),
                            upload(op.line(), groups.followers, op.name())};
      const array_ref results = summarise.of_neighbors(whole, values);
      return stored(op,
                    formula(results.type, "a[b]",
                            {table_term(results), upload(op.line(), groups.leaders, op.name())}));
    }
    require_room_for_keys(op, groups.least_pairs(radius));
  }
  return summarise.of_neighbors(within_steps(op, graph.neighbors, radius), values,
                                options.ignore_background ? array_ref() : graph.background_faces);
}

CLESPAN_DECL void paint_summaries(call& call, const term& labels, list_summary how,
                                  const neighbor_map_options& options) {
  const operation& op = call.op;
  if (options.radius < 0) {
    fail<argument_error>({op.name(), ": radius cannot be negative, but is ", options.radius});
  }
  require_shape(op.name(), "labels", labels.extents(), call.extents());
  const array_ref& dst = call.dst();
  if (options.radius == 0) {
    call.reaches(0);
    store(op, how == list_summary::deviation ? term(0) : call.values(), dst, rounding_of(how));
    return;
  }
  call.needs_whole_image();
  if (dst.size() == 0) return;
  const array_ref& map = call.src();
  const label_index index(op, call.input("labels", labels));
  const device_graph graph = touching_objects(op, index);
  const term values = formula(map.type, "a[max(b, 0L)]", {table_term(map), index.first_pixels()});
  const array_ref results = summarise_within(op, graph, stored(op, values), how, dst.type, options);
  fill_with_zeros(op.line(), box_of(results, {0}, {1}, op.name()));
  index.paint(convert(results, dst.type, rounding_of(how)), dst);
}

}  // namespace clespan::detail
