#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/ops/neighbors/graph.hpp>

namespace clespan {

namespace detail {

CLESPAN_DECL graph_state::graph_state(device_graph graph, const std::array<double, 3>& steps,
                                      std::size_t axes, bool is_directed)
    : graph_(std::move(graph)), steps_(steps), axes_(axes), is_directed_(is_directed) {
  for (std::size_t axis = 0; axis < axes; ++axis) {
    face_areas_.at(axes - 1 - axis) = steps.at((axis + 1) % 3) * steps.at((axis + 2) % 3);
  }
}

CLESPAN_DECL const graph_state::host_objects& graph_state::objects() const {
  const std::lock_guard lock(mutex_);
  if (!has_objects_) {
    const auto ids = download<cl_uint>(graph_.ids.home(), graph_.ids);
    objects_.offsets = download<cl_uint>(graph_.ids.home(), graph_.neighbors.offsets);
    objects_.ids.assign(ids.begin() + 1, ids.end());
    objects_.counts.resize(ids.size() - 1);
    for (std::size_t rank = 1; rank < ids.size(); ++rank) {
      objects_.counts[rank - 1] = objects_.offsets[rank + 1] - objects_.offsets[rank];
    }
    has_objects_ = true;
  }
  return objects_;
}

CLESPAN_DECL const graph_state::host_links& graph_state::links() const {
  const std::lock_guard lock(mutex_);
  if (!has_links_) {
    links_ = {words(graph_.neighbors.keys), words(graph_.faces), words(graph_.background_faces)};
    has_links_ = true;
  }
  return links_;
}

CLESPAN_DECL contact_size graph_state::contact(const std::vector<std::uint64_t>& faces,
                                               std::size_t place) const {
  contact_size sum;
  for (std::size_t axis = 0; axis < 3 && !faces.empty(); ++axis) {
    const std::uint64_t count = faces[(3 * place) + axis];
    sum.faces += count;
    sum.area += static_cast<double>(count) * face_areas_[axis];
  }
  return sum;
}

CLESPAN_DECL std::vector<std::uint64_t> graph_state::words(const array_ref& array) {
  if (array.size() == 0) return {};
  return download<std::uint64_t>(array.home(), array);
}

}  // namespace detail

CLESPAN_DECL std::size_t neighbor_graph::index_of(std::uint64_t label) const {
  const std::vector<std::uint64_t>& ids = labels();
  const auto found = std::lower_bound(ids.begin(), ids.end(), label);
  if (found == ids.end() || *found != label) {
    detail::fail<argument_error>({"neighbor_graph: no object has the label ", label});
  }
  return static_cast<std::size_t>(found - ids.begin());
}

CLESPAN_DECL std::vector<neighbor> neighbor_graph::neighbors(std::uint64_t label) const {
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
