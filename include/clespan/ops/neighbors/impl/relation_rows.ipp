#pragma once

#include <cstddef>

#include <clespan/ops/neighbors/impl/dense.hpp>
#include <clespan/ops/neighbors/impl/relation_rows.hpp>

namespace clespan::detail {

CLESPAN_DECL key_lists relation_rows::lists(const operation& op, list_summary how,
                                            bool with_background) const {
  if (graph != nullptr) return graph->on_device().neighbors;
  const std::size_t rows = array.extents[1];
  require_shape(op.name(), "neighbors", array.extents, {rows, rows});
  const list_maker marked = marked_rows(op, array, {with_background, false});
  // Only a sum depends on the order, by its rounding.
  return how < list_summary::mean ? marked.in_any_order(op, rows) : marked.sorted(op, rows);
}

CLESPAN_DECL array_ref relation_rows::by_row(const operation& op, const array_ref& values) const {
  require_shape(op.name(), "values", values.extents, vector_extents());
  if (graph == nullptr) return values;
  array_ref padded = op.zeros(values.type, array.size());
  copy_pixels(op.line(), values, box_of(padded, {1}, values.extents, op.name()), op.name());
  return padded;
}

CLESPAN_DECL void deliver_rows(const operation& op, const array_ref& results, const array_ref& dst,
                               rounding mode) {
  if (dst.size() == 0) return;
  const array_ref shown = box_of(results, {results.size() - dst.size()}, dst.extents, op.name());
  convert_pixels(op, shown.type == dst.type ? shown : op.input("results", shown), dst, mode);
}

}  // namespace clespan::detail
