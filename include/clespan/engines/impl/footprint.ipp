#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/footprint.hpp>

namespace clespan::detail {

CLESPAN_DECL footprint footprint_of(const filter_call& call, std::span<const double> radii,
                                    connectivity shape) {
  footprint result{checked_radii(call.op, radii), true};
  int axes = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!call.spans(axis)) result.radii[axis] = 0;
    if (result.radii[axis] > 0) ++axes;
  }
  result.is_box = shape == connectivity::box || axes < 2;
  return result;
}

CLESPAN_DECL footprint declared_footprint(const filter_call& call, std::span<const double> radii,
                                          connectivity shape, border mode, int steps) {
  const std::array<cl_int, 3> xyz = checked_radii(call.op, radii);
  std::vector<double> reach;
  for (std::size_t axis = radii.size(); axis > 0; --axis) reach.push_back(steps * xyz[axis - 1]);
  if (steps > 1) call.user->takes_extremes_in_turn();
  call.user->reaches(reach, mode);
  return footprint_of(call, call.kept(radii), shape);
}

CLESPAN_DECL void require_few(const operation& op, std::uint64_t count, const char* things) {
  if (count > limit::window_pixels) {
    fail<argument_error>({op.name(), ": the window has ", count, " ", things, ", but may have ",
                          limit::window_pixels, " at most"});
  }
}

// The part of `area` that lies in the box `bounds`.
CLESPAN_DECL std::vector<int4> rows_in_box(const operation& op, const footprint& area,
                                           const footprint& bounds) {
  require_few(op, bounds.side(1) * bounds.side(2), "rows");
  const auto [most_x, most_y, most_z] = bounds.radii;
  const auto [rx, ry, rz] = area.radii;
  const auto square = [](cl_int value) { return static_cast<double>(value) * value; };
  // Whole numbers up to the one division, so that pixels exactly on the surface are inside.
  const double y_scale = square((std::max)(ry, 1));
  const double z_scale = square((std::max)(rz, 1));
  std::vector<int4> rows;
  for (cl_int dz = -most_z; dz <= most_z; ++dz) {
    for (cl_int dy = -most_y; dy <= most_y; ++dy) {
      const double room = (y_scale * z_scale) - (square(dy) * z_scale) - (square(dz) * y_scale);
      if (area.is_box) {
        rows.push_back({most_x, dy, dz, 0});
      } else if (room >= 0) {
        const double half_width = std::sqrt(square(rx) * room / (y_scale * z_scale));
        rows.push_back({(std::min)(static_cast<cl_int>(half_width), most_x), dy, dz, 0});
      }
    }
  }
  return rows;
}

CLESPAN_DECL std::vector<int4> rows_of(const operation& op, const footprint& area) {
  return rows_in_box(op, area, area);
}

CLESPAN_DECL std::vector<int4> rows_within(const operation& op, const footprint& area,
                                           const array_ref& src) {
  const volume_extents size = op.volume_of(src);
  const auto [x, y, z] = area.radii;
  return rows_in_box(
      op, area,
      {{(std::min)(x, size.width), (std::min)(y, size.height), (std::min)(z, size.depth)}, true});
}

CLESPAN_DECL std::uint64_t pixels_in(const std::vector<int4>& rows) {
  std::uint64_t pixels = 0;
  for (const int4& row : rows) pixels += (2 * static_cast<std::uint64_t>(row[0])) + 1;
  return pixels;
}

CLESPAN_DECL array_ref upload_offsets(const operation& op, const std::vector<int4>& offsets) {
  return upload(op.line(), pixel_type::int32, offsets.data(), 4 * offsets.size(), op.name());
}

}  // namespace clespan::detail
