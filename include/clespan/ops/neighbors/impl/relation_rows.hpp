#pragma once

#include <clespan/frame/call.hpp>
#include <clespan/ops/neighbors/impl/graph_state.hpp>
#include <clespan/ops/neighbors/relation.hpp>

namespace clespan::detail {

/// A neighbor_relation without its static type. Its rows begin with the background's.
struct relation_rows {
  /// The matrix as a plain buffer, or the ids of the graph.
  array_ref array;
  /// Null for a matrix.
  const graph_state* graph;

  /// The shape of a user's vector.
  [[nodiscard]] dims vector_extents() const {
    return {graph != nullptr ? array.size() - 1 : array.extents[1]};
  }

  /// The lists to take the summary `how` of. Throws shape_error unless a matrix is square.
  [[nodiscard]] key_lists lists(const operation& op, list_summary how, bool with_background) const;

  /// A user's vector, which is a plain buffer, with an entry for each row.
  [[nodiscard]] array_ref by_row(const operation& op, const array_ref& values) const;
};

/// Stores a result for each row in a user's vector.
void deliver_rows(const operation& op, const array_ref& results, const array_ref& dst,
                  rounding mode = rounding::to_nearest);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/relation_rows.ipp>
#endif
