#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/engines/remap.hpp>
#include <clespan/ops/layout/reorder.hpp>

namespace clespan::detail {

CLESPAN_DECL void flip(call& user, std::span<const bool> axes) {
  const dims& extents = user.extents();
  index_map map(extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (!axes[axis]) continue;
    map.axes[axis].start = static_cast<std::int64_t>(extents[axis]) - 1;
    map.axes[axis].step = -1;
  }
  remap(user, map);
}

CLESPAN_DECL void circular_shift(call& user, std::span<const std::int64_t> shift) {
  const dims& extents = user.extents();
  index_map map(extents);
  map.outside = outside_rule::wrap;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    if (extent > 0) map.axes[axis].start = (extent - (shift[axis] % extent)) % extent;
  }
  remap(user, map);
}

/// Axes count from x, and an array that lacks one of them gains leading axes.
CLESPAN_DECL void swap_axes(call& user, std::size_t faster, std::size_t slower) {
  const std::size_t rank = (std::max)(user.extents().size(), slower + 1);
  remap(user, transpose_map(with_rank(user.extents(), rank), rank - 1 - faster, rank - 1 - slower));
}

CLESPAN_DECL void transpose_xy(call& user) { swap_axes(user, 0, 1); }

CLESPAN_DECL void transpose_xz(call& user) { swap_axes(user, 0, 2); }

CLESPAN_DECL void transpose_yz(call& user) { swap_axes(user, 1, 2); }

}  // namespace clespan::detail
