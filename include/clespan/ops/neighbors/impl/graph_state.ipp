#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/ops/neighbors/impl/graph_state.hpp>

namespace clespan::detail {

CLESPAN_DECL graph_state::graph_state(device_graph graph, const pixel_size& pixel, bool is_directed)
    : graph_(std::move(graph)), pixel_(pixel), is_directed_(is_directed) {
  for (const std::size_t axis : pixel.axes)
    face_areas_.at(pixel.rank - 1 - axis) = pixel.face_area(axis);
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

}  // namespace clespan::detail
