#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/neighbors/portions.hpp>

namespace clespan::detail {

CLESPAN_DECL void surface::add(std::uint64_t partner, double area) {
  if (area == 0) return;
  partners.push_back(partner);
  areas.push_back(area);
  total += area;
}

CLESPAN_DECL double surface::portion_spread() const {
  const auto count = static_cast<double>(areas.size());
  double spread = 0;
  for (const double area : areas) spread += std::abs((area / total) - (1 / count)) / count;
  return spread;
}

CLESPAN_DECL void for_each_surface(const neighbor_graph& graph, bool with_background,
                                   function_ref<void(const surface&)> visit) {
  const graph_state& state = *access::state(graph);
  const auto& objects = state.objects();
  const auto& links = state.links();
  surface background;
  surface object;
  for (std::size_t rank = 1; rank <= graph.size(); ++rank) {
    object.partners.clear();
    object.areas.clear();
    object.total = 0;
    const double exposed = state.contact(links.background_faces, rank).area;
    object.add(0, exposed);
    background.add(objects.ids[rank - 1], exposed);
    for (std::size_t entry = objects.offsets[rank]; entry < objects.offsets[rank + 1]; ++entry) {
      object.add(objects.ids[links.ranks[entry] - 1], state.contact(links.faces, entry).area);
    }
    visit(object);
  }
  if (with_background) visit(background);
}

}  // namespace clespan::detail
