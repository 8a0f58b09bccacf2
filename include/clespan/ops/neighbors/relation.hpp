#pragma once

#include <concepts>
#include <cstdint>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/neighbors/graph.hpp>

namespace clespan {

/// What says which objects are neighbours. With a neighbor_graph, a vector has one entry for each
/// of its labels(). With a dense matrix, entry k of a vector is about id k, with the background at
/// 0, and its neighbours are the rows at which column k is positive.
template <class Neighbors>
concept neighbor_relation = std::same_as<Neighbors, neighbor_graph> || readable<Neighbors>;

namespace detail {

/// As in list_values.cl. Those before `mean` select one of the values.
enum class list_summary : std::uint8_t { minimum, maximum, median, mode, mean, deviation };

// A body gets a neighbor_relation as array_of() and graph_of() it.

template <readable Matrix>
const Matrix& array_of(const Matrix& matrix) {
  static_assert(Matrix::rank() == 2, "clespan: a matrix of neighbours or distances has two axes");
  return matrix;
}

template <readable Matrix>
const graph_state* graph_of(const Matrix& /*matrix*/) {
  return nullptr;
}
inline const graph_state* graph_of(const neighbor_graph& graph) {
  return access::state(graph).get();
}

}  // namespace detail

}  // namespace clespan
