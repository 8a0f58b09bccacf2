#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/expr/store.hpp>
#include <clespan/tiles/whole/removal.hpp>
#include <clespan/tiles/whole/renamed.hpp>
#include <clespan/tiles/whole/tiled_objects.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_state keep_objects_in(std::string_view name, const volume_state& labels,
                                          label_ids ids,
                                          function_ref<bool(const label_statistics<3>&)> stays) {
  std::vector<std::uint32_t> kept;
  for (const label_statistics<3>& row : geometry_in_tiles(name, labels)) {
    if (stays(row)) kept.push_back(static_cast<std::uint32_t>(row.label));
  }
  return renamed(name, labels, pixel_type::uint32, [ids, kept = std::move(kept)](std::uint32_t id) {
    const auto found = std::lower_bound(kept.begin(), kept.end(), id);
    if (found == kept.end() || *found != id) return std::uint32_t{0};
    return ids == label_ids::keep ? id : static_cast<std::uint32_t>(found - kept.begin() + 1);
  });
}

CLESPAN_DECL volume_state keep_sizes_in(std::string_view name, const volume_state& labels,
                                        double least, double greatest, label_ids ids) {
  require_bounds(name, least, greatest);
  return keep_objects_in(name, labels, ids, [&](const label_statistics<3>& row) {
    const auto area = static_cast<double>(row.area);
    return area >= least && area <= greatest;
  });
}

CLESPAN_DECL volume_state remove_on_edges_of(std::string_view name, const volume_state& labels,
                                             std::span<const bool> axes, label_ids ids) {
  return keep_objects_in(name, labels, ids, [&](const label_statistics<3>& row) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis] && is_at_end(row, labels.source.extents, axis)) return false;
    }
    return true;
  });
}

CLESPAN_DECL volume_state keep_values_in(std::string_view name, const volume_state& labels,
                                         const term& by_id, const scalar& least,
                                         const scalar& greatest, bool within, label_ids ids) {
  require_bounds(name, least.real, greatest.real);
  std::vector<std::uint8_t> stays;
  labels.members().together([&] {
    const operation op(name, by_id.anchor());
    stays = download<std::uint8_t>(op.line(),
                                   stored(op, (by_id >= least && by_id <= greatest) == within));
  });
  return keep_objects_in(name, labels, ids, [&](const label_statistics<3>& row) {
    if (row.label >= stays.size()) {
      fail<shape_error>({name, ": the vector has ", stays.size(),
                         " entries, but needs one for the id ", row.label});
    }
    return stays[row.label] != 0;
  });
}

}  // namespace clespan::detail
