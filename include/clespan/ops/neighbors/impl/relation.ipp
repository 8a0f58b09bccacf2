#pragma once

#include <cstddef>

#include <clespan/ops/neighbors/relation.hpp>

namespace clespan::detail {

CLESPAN_DECL key_lists relation::lists(const operation& op, list_summary how,
                                       bool with_background) const {
  const array_ref plain = op.input("neighbors", anchor_);
  if (graph_ != nullptr) return graph_->on_device().neighbors;
  const std::size_t rows = plain.extents[1];
  require_shape(op.name(), "neighbors", plain.extents, {rows, rows});
  const list_maker marked = marked_rows(op, plain, {with_background, false});
  // Only a sum depends on the order, by its rounding.
  return how < list_summary::mean ? marked.in_any_order(op, rows) : marked.sorted(op, rows);
}

CLESPAN_DECL array_ref relation::by_row(const operation& op, const array_ref& values) const {
  require_shape(op.name(), "values", values.extents, vector_extents());
  array_ref plain = op.input("values", values);
  if (graph_ == nullptr) return plain;
  array_ref padded = op.zeros(values.type, anchor_.size());
  copy_pixels(op.line(), plain, box_of(padded, {1}, values.extents, op.name()), op.name());
  return padded;
}

CLESPAN_DECL array_ref relation::deliver(const operation& op, const array_ref& results,
                                         const array_ref& dst) {
  if (dst.size() == 0) return dst;
  const array_ref shown = box_of(results, {results.size() - dst.size()}, dst.extents, op.name());
  convert_pixels(op, shown.type == dst.type ? shown : op.input("results", shown), dst,
                 rounding::to_nearest);
  return dst;
}

}  // namespace clespan::detail
