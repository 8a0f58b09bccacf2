#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/base/limits.hpp>
#include <clespan/engines/border.hpp>

namespace clespan::detail {

CLESPAN_DECL macros border_macros(border mode) {
  macros definitions;
  definitions.set("BORDER", static_cast<int>(mode));
  return definitions;
}

CLESPAN_DECL std::array<cl_int, 3> checked_radii(const operation& op,
                                                 std::span<const double> radii) {
  std::array<cl_int, 3> xyz{};
  for (std::size_t axis = 0; axis < radii.size(); ++axis) {
    const double radius = radii[radii.size() - 1 - axis];
    const bool valid = radius >= 0 && radius <= limit::radius;
    if (!valid) {
      fail<argument_error>({op.name(), ": radius is ", radius, ", but must be from 0 to 1000000"});
    }
    xyz[axis] = static_cast<cl_int>(radius);
  }
  return xyz;
}

CLESPAN_DECL axis_window checked_window(const operation& op, std::int64_t size,
                                        std::int64_t origin) {
  if (size < 1 || static_cast<std::uint64_t>(size) > limit::window_pixels) {
    fail<argument_error>(
        {op.name(), ": size is ", size, ", but must be from 1 to ", limit::window_pixels});
  }
  if (origin < -(size / 2) || origin > (size - 1) / 2) {
    fail<argument_error>({op.name(), ": origin is ", origin, ", but in a window of ", size,
                          " must be from ", -(size / 2), " to ", (size - 1) / 2});
  }
  const std::int64_t before = (size / 2) + origin;
  return {static_cast<cl_int>(before), static_cast<cl_int>(size - 1 - before)};
}

// After how many pixels the extended axis repeats; 0 if it does not.
CLESPAN_DECL std::int64_t border_period(std::int64_t length, border mode) {
  if (length <= 1) return 1;
  if (mode == border::reflect) return 2 * length;
  if (mode == border::mirror) return 2 * (length - 1);
  return mode == border::wrap ? length : 0;
}

CLESPAN_DECL std::int64_t folded_radius(std::int64_t radius, std::size_t extent, border mode) {
  const auto length = static_cast<std::int64_t>(extent);
  if (const std::int64_t period = border_period(length, mode); period > 0)
    return (std::min)(radius, period / 2);
  return (std::min)(radius, mode == border::constant ? length : length - 1);
}

CLESPAN_DECL std::int64_t folded_offset(std::int64_t offset, std::size_t extent, border mode) {
  const std::int64_t period = border_period(static_cast<std::int64_t>(extent), mode);
  const std::int64_t furthest = folded_radius(INT64_MAX, extent, mode);
  if (period == 0) return std::clamp(offset, -furthest, furthest);
  const std::int64_t phase = offset % period;
  if (phase > furthest) return phase - period;
  return phase < -furthest ? phase + period : phase;
}

}  // namespace clespan::detail
