#pragma once

#include <cstdint>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/neighbors/graph.hpp>

namespace clespan {

namespace detail {
neighbor_graph touching_neighbors(call& call, const neighbor_options& options);
void merge_touching_labels(call& call);
}  // namespace detail

/// The graph of the objects that share a face: pixels next to each other along one axis. Time and
/// memory grow with the pixels and the contacts, whatever the ids.
/// Throws argument_error for a label below 0 or above 2^32 - 1.
template <readable Labels>
[[nodiscard]] neighbor_graph touching_neighbors(const Labels& labels,
                                                const neighbor_options& options = {}) {
  return detail::run_for_answer("touching_neighbors", detail::touching_neighbors,
                                detail::as_labels(labels), options);
}
CLESPAN_EXPLAIN_MISTAKES(touching_neighbors);

/// Gives one label to all objects that touch, directly or through others. The groups are numbered
/// 1 to n in the order of their least ids. Throws argument_error if `dst`'s type cannot hold n.
CLESPAN_OPERATION(merge_touching_labels, (const Src& labels), (), returns<std::uint32_t>,
                  detail::merge_touching_labels, as_labels(labels));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/touching.ipp>
#endif
