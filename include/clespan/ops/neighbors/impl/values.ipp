#pragma once

#include <clespan/ops/neighbors/impl/dense.hpp>
#include <clespan/ops/neighbors/impl/relation_rows.hpp>
#include <clespan/ops/neighbors/impl/summary.hpp>
#include <clespan/ops/neighbors/values.hpp>

namespace clespan::detail {

CLESPAN_DECL void count_touching_neighbors(call& call, const graph_state* graph,
                                           const neighbor_count_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const relation_rows neighbors{call.src(), graph};
  const array_ref& dst = call.dst(neighbors.vector_extents());
  const bool with_background = !options.ignore_background;
  if (graph == nullptr) {
    const list_maker marked = marked_rows(op, neighbors.array, {with_background, with_background});
    deliver_rows(op, marked.lengths(op, dst.size()), dst);
    return;
  }
  const array_ref faces = with_background ? graph->on_device().background_faces : array_ref();
  deliver_rows(op, count_neighbors(op, graph->on_device().neighbors, faces), dst);
}

CLESPAN_DECL void summarise_values(call& call, const term& neighbors, const graph_state* graph,
                                   list_summary how) {
  call.needs_whole_image();
  const operation& op = call.op;
  const relation_rows rows{call.input("neighbors", neighbors), graph};
  const array_ref values = rows.by_row(op, call.src());
  const array_ref& dst = call.dst();
  const list_summariser summarise(op, how, values.type, dst.type);
  deliver_rows(op, summarise.of_neighbors(rows.lists(op, how, true), values), dst,
               rounding_of(how));
}

}  // namespace clespan::detail
