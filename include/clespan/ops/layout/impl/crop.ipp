#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/ops/layout/crop.hpp>

namespace clespan::detail {

CLESPAN_DECL std::int64_t bounded_offset(std::int64_t offset) {
  constexpr std::int64_t far_away = std::int64_t{1} << 61;
  return std::clamp(offset, -far_away, far_away);
}

CLESPAN_DECL index_map crop_map(const dims& extents, std::span<const std::int64_t> start,
                                const dims& result) {
  index_map map("crop", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    map.axes[axis] = {axis, result[axis], bounded_offset(start[axis])};
  }
  return map;
}

CLESPAN_DECL index_map crop_border_map(const dims& extents, std::span<const std::int64_t> border) {
  index_map map("crop_border", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto width = static_cast<std::size_t>(border[axis]);
    if (border[axis] < 0 || width > extents[axis] / 2) {
      fail<shape_error>({"crop_border: border_size is ", border[axis], " on axis ", axis,
                         ", but must be from 0 to ", extents[axis] / 2, " for shape ", extents});
    }
    map.axes[axis] = {axis, extents[axis] - (2 * width), border[axis]};
  }
  return map;
}

CLESPAN_DECL index_map pad_map(const dims& extents, const dims& result,
                               const pad_options& options) {
  index_map map("pad", extents);
  map.outside = outside_rule::constant;
  map.value = options.value;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] < extents[axis]) {
      fail<shape_error>({"pad: size ", result, " cannot hold src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(result[axis] - extents[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], -static_cast<std::int64_t>(before)};
  }
  return map;
}

CLESPAN_DECL index_map unpad_map(const dims& extents, const dims& result,
                                 const unpad_options& options) {
  index_map map("unpad", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] > extents[axis]) {
      fail<shape_error>({"unpad: size ", result, " is larger than src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(extents[axis] - result[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], static_cast<std::int64_t>(before)};
  }
  return map;
}

CLESPAN_DECL index_map range_map(const dims& extents, std::span<const axis_range> ranges) {
  index_map map("range", extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    if (ranges[axis].step == 0) fail<argument_error>({"range: step is 0 on axis ", axis});
    const std::int64_t step = std::clamp(ranges[axis].step, -extent - 1, extent + 1);
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + extent;
    const auto resolve = [&](const std::optional<std::int64_t>& index, std::int64_t otherwise) {
      return index ? std::clamp(*index < 0 ? *index + extent : *index, lowest, highest) : otherwise;
    };
    const std::int64_t start = resolve(ranges[axis].start, step > 0 ? lowest : highest);
    const std::int64_t stop = resolve(ranges[axis].stop, step > 0 ? highest : lowest);
    const std::int64_t count = (stop - start + step + (step > 0 ? -1 : 1)) / step;
    map.axes[axis] = {axis, count > 0 ? static_cast<std::size_t>(count) : 0, start, step};
  }
  return map;
}

CLESPAN_DECL void require_plane(std::string_view operation, std::string_view name,
                                std::int64_t index, const dims& extents, std::size_t axis) {
  if (index < 0 || static_cast<std::size_t>(index) >= extents[axis]) {
    fail<shape_error>({operation, ": ", name, " is ", index, ", which is outside axis ", axis,
                       " of shape ", extents});
  }
}

CLESPAN_DECL index_map sub_stack_map(const dims& extents, std::int64_t start_z,
                                     std::int64_t end_z) {
  index_map map("sub_stack", extents);
  require_plane(map.name, "start_z", start_z, extents, 0);
  require_plane(map.name, "end_z", end_z, extents, 0);
  if (end_z < start_z) {
    fail<shape_error>({"sub_stack: end_z is ", end_z, ", which is before start_z, ", start_z});
  }
  map.axes[0] = {0, static_cast<std::size_t>(end_z - start_z) + 1, start_z};
  return map;
}

CLESPAN_DECL index_map reduce_stack_map(const dims& extents, std::int64_t factor,
                                        const reduce_stack_options& options) {
  index_map map("reduce_stack", extents);
  if (factor < 1) {
    fail<argument_error>({"reduce_stack: reduction_factor is ", factor, ", but must be positive"});
  }
  if (options.offset != 0) require_plane(map.name, "offset", options.offset, extents, 0);
  map.axes[0] = {0, extents[0] / static_cast<std::size_t>(factor), options.offset, factor};
  return map;
}

}  // namespace clespan::detail
