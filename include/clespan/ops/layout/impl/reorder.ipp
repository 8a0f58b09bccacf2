#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <clespan/ops/layout/reorder.hpp>

namespace clespan::detail {

CLESPAN_DECL index_map flip_map(const dims& extents, std::span<const bool> axes) {
  index_map map("flip", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (!axes[axis]) continue;
    map.axes[axis].start = static_cast<std::int64_t>(extents[axis]) - 1;
    map.axes[axis].step = -1;
  }
  return map;
}

CLESPAN_DECL index_map circular_shift_map(const dims& extents,
                                          std::span<const std::int64_t> shift) {
  index_map map("circular_shift", extents);
  map.outside = outside_rule::wrap;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    if (extent > 0) map.axes[axis].start = (extent - (shift[axis] % extent)) % extent;
  }
  return map;
}

CLESPAN_DECL index_map transpose_map(std::string_view name, const dims& extents, std::size_t axis,
                                     std::size_t other) {
  index_map map(name, extents);
  std::swap(map.axes[axis], map.axes[other]);
  return map;
}

}  // namespace clespan::detail
