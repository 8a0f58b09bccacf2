#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/box.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/filter/sized_box.hpp>

namespace clespan::detail {

CLESPAN_DECL void filter_sized_box(const filter_call& call, local_statistic statistic,
                                   axis_pixels size, axis_pixels origin,
                                   const filter_options& options) {
  std::vector<double> reach(size.size());
  box_window box{};
  for (std::size_t axis = call.user->has_frames() ? 1 : 0; axis < size.size(); ++axis) {
    const axis_window placed = checked_window(call.op, size[axis], origin[axis]);
    reach[axis] = placed.reach();
    if (const auto own = call.from_x(axis)) box.at(*own) = placed;
  }
  call.user->reaches(reach, options.border);
  const box_statistic extreme =
      statistic == local_statistic::minimum ? box_statistic::minimum : box_statistic::maximum;
  filter_box_window(call.op, call.src, call.dst,
                    statistic == local_statistic::mean ? box_statistic::mean : extreme, box,
                    options);
}

CLESPAN_DECL void filter_box_along(const filter_call& call, local_statistic statistic,
                                   std::int64_t size, std::int64_t axis, std::int64_t origin,
                                   const filter_options& options) {
  const std::size_t named = named_axis(*call.user, axis);
  std::vector<std::int64_t> sizes(call.user->extents().size(), 1);
  std::vector<std::int64_t> origins(sizes.size());
  sizes[named] = size;
  origins[named] = origin;
  filter_sized_box(call, statistic, sizes, origins, options);
}

}  // namespace clespan::detail
