#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/neighbors/graph.hpp>
#include <clespan/ops/neighbors/impl/graph_state.hpp>

namespace clespan {

namespace detail {

CLESPAN_DECL device_view<const std::uint32_t, 1> array_of(const neighbor_graph& graph) {
  return access::make<device_view<const std::uint32_t, 1>>(access::state(graph)->on_device().ids);
}

}  // namespace detail

CLESPAN_DECL std::size_t neighbor_graph::size() const {
  return state_->on_device().neighbors.rows - 1;
}

CLESPAN_DECL bool neighbor_graph::is_directed() const { return state_->is_directed(); }

CLESPAN_DECL std::size_t neighbor_graph::edge_count() const {
  return state_->on_device().neighbors.keys.size() / (is_directed() ? 1 : 2);
}

CLESPAN_DECL const std::vector<std::uint64_t>& neighbor_graph::labels() const& {
  return state_->objects().ids;
}

CLESPAN_DECL const std::vector<std::uint64_t>& neighbor_graph::counts() const& {
  return state_->objects().counts;
}

CLESPAN_DECL bool neighbor_graph::contains(whole<std::uint64_t> label) const {
  return std::binary_search(labels().begin(), labels().end(), label.value("neighbor_graph"));
}

CLESPAN_DECL contact_size neighbor_graph::background_contact(whole<std::uint64_t> label) const {
  return state_->contact(state_->links().background_faces, index_of(label) + 1);
}

CLESPAN_DECL std::size_t neighbor_graph::index_of(whole<std::uint64_t> label) const {
  const std::vector<std::uint64_t>& ids = labels();
  const std::uint64_t id = label.value("neighbor_graph");
  const auto found = std::lower_bound(ids.begin(), ids.end(), id);
  if (found == ids.end() || *found != id) {
    detail::fail<argument_error>({"neighbor_graph: no object has the label ", id});
  }
  return static_cast<std::size_t>(found - ids.begin());
}

CLESPAN_DECL std::vector<neighbor> neighbor_graph::neighbors(whole<std::uint64_t> label) const {
  const std::size_t rank = index_of(label) + 1;
  const auto& objects = state_->objects();
  const auto& links = state_->links();
  std::vector<neighbor> found(objects.counts[rank - 1]);
  std::size_t entry = objects.offsets[rank];
  for (neighbor& other : found) {
    const std::size_t index = links.ranks[entry] - 1;
    other = {objects.ids[index], index, state_->contact(links.faces, entry++)};
  }
  return found;
}

CLESPAN_DECL std::vector<neighbor_edge> neighbor_graph::edges() const {
  const auto& objects = state_->objects();
  const auto& links = state_->links();
  std::vector<neighbor_edge> found(edge_count());
  auto next = found.begin();
  for (std::size_t rank = 1; rank <= objects.ids.size(); ++rank) {
    for (std::size_t entry = objects.offsets[rank]; entry < objects.offsets[rank + 1]; ++entry) {
      if (!is_directed() && links.ranks[entry] < rank) continue;
      *next++ = {objects.ids[rank - 1], objects.ids[links.ranks[entry] - 1],
                 state_->contact(links.faces, entry)};
    }
  }
  return found;
}

}  // namespace clespan
