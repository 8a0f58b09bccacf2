#pragma once

#include <concepts>

#include <clespan/engines/label_index.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/neighbors/dense.hpp>
#include <clespan/ops/neighbors/graph.hpp>
#include <clespan/ops/neighbors/summary.hpp>

namespace clespan {

/// What says which objects are neighbours. With a neighbor_graph, a vector has one entry for each
/// of its labels(). With a dense matrix, entry k of a vector is about id k, with the background at
/// 0, and its neighbours are the rows at which column k is positive.
template <class Neighbors>
concept neighbor_relation = std::same_as<Neighbors, neighbor_graph> || readable<Neighbors>;

namespace detail {

/// A neighbor_relation without its static type. Its rows begin with the background's.
class relation {
 public:
  explicit relation(const neighbor_graph& graph)
      : graph_(access::state(graph).get()), anchor_(graph_->on_device().ids) {}

  template <readable Matrix>
  explicit relation(const Matrix& matrix) : anchor_(ref_of(matrix)) {
    require_dense_matrix<Matrix>();
  }

  /// Null for a matrix.
  [[nodiscard]] const graph_state* graph() const { return graph_; }
  /// The matrix, or an array of the graph.
  [[nodiscard]] const array_ref& anchor() const { return anchor_; }
  /// The shape of a user's vector.
  [[nodiscard]] dims vector_extents() const {
    return {graph_ != nullptr ? anchor_.size() - 1 : anchor_.extents[1]};
  }

  /// The lists to take the summary `how` of. Throws shape_error unless a matrix is square.
  [[nodiscard]] key_lists lists(const operation& op, list_summary how, bool with_background) const;

  /// A user's vector as a plain buffer with an entry for each row.
  [[nodiscard]] array_ref by_row(const operation& op, const array_ref& values) const;

  /// Stores a result for each row in a user's vector, and returns that.
  [[nodiscard]] static array_ref deliver(const operation& op, const array_ref& results,
                                         const array_ref& dst);

 private:
  const graph_state* graph_ = nullptr;
  array_ref anchor_;
};

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/relation.ipp>
#endif
