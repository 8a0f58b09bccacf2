#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/neighbors/impl/portions.hpp>

namespace clespan::detail {

CLESPAN_DECL void surface::add(std::uint64_t partner, double area) {
  if (area == 0) return;
  partners.push_back(partner);
  areas.push_back(area);
  total += area;
}

CLESPAN_DECL double surface::portion_spread(bool is_absolute) const {
  const auto count = static_cast<double>(areas.size());
  double spread = 0;
  for (const double area : areas) {
    const double deviation = std::abs((area / total) - (1 / count));
    spread += (is_absolute ? deviation : deviation * deviation) / count;
  }
  return is_absolute ? spread : std::sqrt(spread);
}

CLESPAN_DECL void for_each_surface(const graph_state& graph, bool with_background,
                                   function_ref<void(const surface&)> visit) {
  const auto& objects = graph.objects();
  const auto& links = graph.links();
  surface background;
  surface object;
  for (std::size_t rank = 1; rank <= objects.ids.size(); ++rank) {
    object.partners.clear();
    object.areas.clear();
    object.total = 0;
    const double exposed = graph.contact(links.background_faces, rank).area;
    object.add(0, exposed);
    background.add(objects.ids[rank - 1], exposed);
    for (std::size_t entry = objects.offsets[rank]; entry < objects.offsets[rank + 1]; ++entry) {
      object.add(objects.ids[links.ranks[entry] - 1], graph.contact(links.faces, entry).area);
    }
    visit(object);
  }
  if (with_background) visit(background);
}

}  // namespace clespan::detail
