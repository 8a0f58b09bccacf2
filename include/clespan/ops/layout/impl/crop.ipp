#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <clespan/ops/layout/crop.hpp>
#include <clespan/ops/layout/impl/indices.hpp>

namespace clespan::detail {

/// As remap(), for a map that keeps the order of the axes. Tiles can follow a box that lies inside.
CLESPAN_DECL void cut_out(call& user, const index_map& map) {
  remap(user, map);
  dims origin;
  for (const axis_map& axis : map.axes) {
    const auto start = static_cast<std::size_t>(axis.start);
    if (axis.step != 1 || axis.start < 0 || start + axis.count > map.source[axis.source_axis])
      return;
    origin.push_back(start);
  }
  user.copies_box(origin, map.result());
}

CLESPAN_DECL void crop(call& user, std::span<const std::int64_t> start, const dims& result) {
  const dims& extents = user.extents();
  index_map map(extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    map.axes[axis] = {axis, result[axis], bounded_offset(start[axis])};
  }
  cut_out(user, map);
}

CLESPAN_DECL void crop_border(call& user, std::span<const std::int64_t> border) {
  const dims& extents = user.extents();
  index_map map(extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto width = static_cast<std::size_t>(border[axis]);
    if (border[axis] < 0 || width > extents[axis] / 2) {
      fail<shape_error>({"crop_border: border_size is ", border[axis], " on axis ", axis,
                         ", but must be from 0 to ", extents[axis] / 2, " for shape ", extents});
    }
    map.axes[axis] = {axis, extents[axis] - (2 * width), border[axis]};
  }
  cut_out(user, map);
}

CLESPAN_DECL void pad(call& user, const dims& result, const pad_options& options) {
  const dims& extents = user.extents();
  index_map map(extents);
  map.outside = outside_rule::constant;
  map.value = options.value;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] < extents[axis]) {
      fail<shape_error>({"pad: size ", result, " cannot hold src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(result[axis] - extents[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], -static_cast<std::int64_t>(before)};
  }
  remap(user, map);
}

CLESPAN_DECL void unpad(call& user, const dims& result, const unpad_options& options) {
  const dims& extents = user.extents();
  index_map map(extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (result[axis] > extents[axis]) {
      fail<shape_error>({"unpad: size ", result, " is larger than src, of shape ", extents});
    }
    const std::size_t before = options.center ? divide_up(extents[axis] - result[axis], 2) : 0;
    map.axes[axis] = {axis, result[axis], static_cast<std::int64_t>(before)};
  }
  cut_out(user, map);
}

CLESPAN_DECL void take_ranges(call& user, std::span<const axis_range> ranges) {
  const dims& extents = user.extents();
  index_map map(extents);
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    if (ranges[axis].step == 0) fail<argument_error>({"range: step is 0 on axis ", axis});
    const std::int64_t step = std::clamp(ranges[axis].step, -extent - 1, extent + 1);
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + extent;
    const auto resolve = [&](const std::optional<whole<std::int64_t>>& given,
                             std::int64_t otherwise) {
      if (!given) return otherwise;
      const std::int64_t index = given->value(user.op.name());
      return std::clamp(index < 0 ? index + extent : index, lowest, highest);
    };
    const std::int64_t start = resolve(ranges[axis].start, step > 0 ? lowest : highest);
    const std::int64_t stop = resolve(ranges[axis].stop, step > 0 ? highest : lowest);
    const std::int64_t count = (stop - start + step + (step > 0 ? -1 : 1)) / step;
    map.axes[axis] = {axis, count > 0 ? static_cast<std::size_t>(count) : 0, start, step};
  }
  cut_out(user, map);
}

CLESPAN_DECL void sub_stack(call& user, std::int64_t start_z, std::int64_t end_z) {
  const dims& extents = user.extents();
  index_map map(extents);
  require_plane(user.op.name(), "start_z", start_z, extents, 0);
  require_plane(user.op.name(), "end_z", end_z, extents, 0);
  if (end_z < start_z) {
    fail<shape_error>({"sub_stack: end_z is ", end_z, ", which is before start_z, ", start_z});
  }
  map.axes[0] = {0, static_cast<std::size_t>(end_z - start_z) + 1, start_z};
  cut_out(user, map);
}

CLESPAN_DECL void reduce_stack(call& user, std::int64_t factor,
                               const reduce_stack_options& options) {
  const dims& extents = user.extents();
  index_map map(extents);
  if (factor < 1) {
    fail<argument_error>({"reduce_stack: reduction_factor is ", factor, ", but must be positive"});
  }
  if (options.offset != 0) require_plane(user.op.name(), "offset", options.offset, extents, 0);
  const auto step = static_cast<std::size_t>(factor);
  const std::size_t within = divide_up(extents[0] - static_cast<std::size_t>(options.offset), step);
  map.axes[0] = {0, (std::min)(extents[0] / step, within), options.offset, factor};
  remap(user, map);
}

}  // namespace clespan::detail
