#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/engines/box.hpp>
#include <clespan/tiles/whole/nuclei.hpp>
#include <clespan/tiles/whole/stored.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_state box_extreme_in(const volume_state& volume, std::span<const double> radii,
                                         bool greatest) {
  const std::string_view name = greatest ? "maximum_filter" : "minimum_filter";
  volume_state result = volume;
  for (std::size_t axis = radii.size(); axis-- > 0;) {
    if (radii[axis] < 1 || volume.source.extents[axis] == 1) continue;
    std::array<cl_int, 3> xyz{};
    xyz.at(radii.size() - 1 - axis) = static_cast<cl_int>(radii[axis]);
    result = store_cores(name, fit_for_lines(name, result, axis), volume.type, axis,
                         [&](const operation& op, const array_ref& lines) {
                           array_ref found = op.temporary(lines.type, lines.extents);
                           filter_box(op, lines, found,
                                      greatest ? box_statistic::maximum : box_statistic::minimum,
                                      xyz, {});
                           return found;
                         });
  }
  return result;
}

}  // namespace clespan::detail
