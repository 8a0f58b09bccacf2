#pragma once

#include <cstdint>
#include <vector>

#include <clespan/ops/neighbors/impl/graph_state.hpp>

namespace clespan::detail {

/// How the surface of a label is shared among those that it touches, the background included.
struct surface {
  std::vector<std::uint64_t> partners{};  // ids, ascending
  std::vector<double> areas{};
  double total = 0;

  void add(std::uint64_t partner, double area);

  /// The standard or the mean absolute deviation of the shares; 0 if there are none.
  [[nodiscard]] double portion_spread(bool is_absolute) const;
};

/// Visits the objects of a graph of contacts in order, and then, if asked, the background.
void for_each_surface(const graph_state& graph, bool with_background,
                      function_ref<void(const surface&)> visit);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/portions.ipp>
#endif
