#pragma once

#include <concepts>
#include <cstddef>

#include <clespan/ops/label/index.hpp>
#include <clespan/ops/neighbours/dense.hpp>
#include <clespan/ops/neighbours/graph.hpp>
#include <clespan/ops/neighbours/summary.hpp>
#include <clespan/ops/pointwise/map.hpp>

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
  [[nodiscard]] CLESPAN_HOST_CONTROL key_lists lists(const operation& op, list_summary how,
                                                     bool with_background) const {
    const array_ref plain = op.input("neighbors", anchor_);
    if (graph_ != nullptr) return graph_->on_device().neighbours;
    const std::size_t rows = plain.extents[1];
    require_shape(op.name(), "neighbors", plain.extents, {rows, rows});
    const list_maker marked = marked_rows(op, plain, {with_background, false});
    // Only a sum depends on the order, by its rounding.
    return how < list_summary::mean ? marked.in_any_order(op, rows) : marked.sorted(op, rows);
  }

  /// A user's vector as a plain buffer with an entry for each row.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref by_row(const operation& op,
                                                      const array_ref& values) const {
    require_shape(op.name(), "values", values.extents, vector_extents());
    array_ref plain = op.input("values", values);
    if (graph_ == nullptr) return plain;
    array_ref padded = op.zeros(values.type, anchor_.size());
    copy_pixels(op.line(), plain, box_of(padded, {1}, values.extents, op.name()), op.name());
    return padded;
  }

  /// Stores a result for each row in a user's vector, and returns that.
  [[nodiscard]] CLESPAN_HOST_CONTROL static array_ref deliver(const operation& op,
                                                              const array_ref& results,
                                                              const array_ref& dst) {
    if (dst.size() == 0) return dst;
    const array_ref shown = box_of(results, {results.size() - dst.size()}, dst.extents, op.name());
    convert_pixels(op, shown.type == dst.type ? shown : op.input("results", shown), dst,
                   rounding::to_nearest);
    return dst;
  }

 private:
  const graph_state* graph_ = nullptr;
  array_ref anchor_;
};

}  // namespace detail
}  // namespace clespan
