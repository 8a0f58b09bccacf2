#pragma once

#include <string_view>

#include <clespan/ops/neighbors/values.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref count_relation(const relation& neighbors, const sized_output& output,
                                      bool with_background) {
  const operation op("count_touching_neighbors", output.anchor(neighbors.anchor()));
  array_ref dst = output.of_shape(op, neighbors.vector_extents());
  const array_ref plain = op.input("neighbors", neighbors.anchor());
  if (neighbors.graph() == nullptr) {
    const list_maker marked = marked_rows(op, plain, {with_background, with_background});
    return relation::deliver(op, marked.lengths(op, dst.size()), dst);
  }
  const device_graph& graph = neighbors.graph()->on_device();
  const array_ref faces = with_background ? graph.background_faces : array_ref();
  return relation::deliver(op, count_neighbors(op, graph.neighbors, faces), dst);
}

CLESPAN_DECL array_ref summarise_by_row(std::string_view name, list_summary how,
                                        const array_ref& values, const relation& neighbors,
                                        const sized_output& output) {
  const operation op(name, output.anchor(values));
  const array_ref by_row = neighbors.by_row(op, values);
  array_ref dst = output.of_shape(op, values.extents);
  const list_summariser summarise(op, how, values.type, dst.type);
  return relation::deliver(op, summarise.of_neighbors(neighbors.lists(op, how, true), by_row), dst);
}

}  // namespace clespan::detail
