#pragma once

// Placements, from and for the formats that count (x, y, z).

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include <clespan/io/options.hpp>

namespace clespan::detail {

using vector3 = std::array<double, 3>;

inline double dot(const vector3& a, const vector3& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

inline vector3 cross(const vector3& a, const vector3& b) {
  return {(a[1] * b[2]) - (a[2] * b[1]), (a[2] * b[0]) - (a[0] * b[2]),
          (a[0] * b[1]) - (a[1] * b[0])};
}

inline double length_of(const vector3& a) { return std::sqrt(dot(a, a)); }

inline vector3 scaled(const vector3& a, double factor) {
  // Adding 0 leaves no -0 to be written.
  return {(a[0] * factor) + 0.0, (a[1] * factor) + 0.0, (a[2] * factor) + 0.0};
}

inline vector3 difference(const vector3& a, const vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline vector3 reversed(const vector3& a) { return {a[2], a[1], a[0]}; }

/// An image in a space of (x, y, z).
struct frame {
  vector3 origin{};
  std::array<vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // those of x, y and z

  /// The same in a space whose axes point the other way where a sign is -1.
  [[nodiscard]] frame mirrored(const vector3& signs) const {
    const auto mirror = [&](const vector3& a) {
      return scaled({a[0] * signs[0], a[1] * signs[1], a[2] * signs[2]}, 1);
    };
    return {mirror(origin), {mirror(axes[0]), mirror(axes[1]), mirror(axes[2])}};
  }

  /// Whether the image's plane is that of x and y.
  [[nodiscard]] bool is_flat() const {
    return origin[2] == 0 && axes[0][2] == 0 && axes[1][2] == 0;
  }
};

/// Between DICOM's space and one whose x and y point to the right and the front.
inline constexpr vector3 right_anterior_superior{-1, -1, 1};

/// The axes may have any length, and that of z none. Nothing if they span no space.
inline std::optional<image_placement> placement_of(frame given) {
  if (length_of(given.axes[2]) == 0) given.axes[2] = cross(given.axes[0], given.axes[1]);
  for (vector3& axis : given.axes) axis = scaled(axis, 1 / length_of(axis));
  const double volume = dot(cross(given.axes[0], given.axes[1]), given.axes[2]);
  if (!std::isfinite(volume + length_of(given.origin)) || std::abs(volume) < 1e-6) {
    return std::nullopt;
  }
  return image_placement{
      reversed(given.origin),
      {reversed(given.axes[2]), reversed(given.axes[1]), reversed(given.axes[0])}};
}

/// The axes after a rotation, given as a quaternion's real and imaginary parts.
inline std::array<vector3, 3> axes_of_quaternion(double real, const vector3& imaginary) {
  const double norm = (real * real) + dot(imaginary, imaginary);
  std::array<vector3, 3> axes = frame().axes;
  for (vector3& axis : axes) {
    const vector3 twice = scaled(cross(imaginary, axis), 2 / norm);
    axis = difference(difference(axis, scaled(twice, -real)), cross(twice, imaginary));
  }
  return axes;
}

/// The imaginary part of the quaternion whose real part is not negative.
inline vector3 quaternion_of(const std::array<vector3, 3>& axes) {
  const auto& [x, y, z] = axes;
  // Row i is the quaternion times 4 times its part i. The largest part loses the fewest digits.
  const std::array<std::array<double, 4>, 4> rows{
      {{1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]},
       {y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]},
       {z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]},
       {x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]}}};
  std::size_t best = 0;
  for (std::size_t part = 1; part < 4; ++part) {
    if (rows.at(part).at(part) > rows.at(best).at(best)) best = part;
  }
  const std::array<double, 4>& row = rows.at(best);
  return scaled({row[1], row[2], row[3]}, (row[0] < 0 ? -0.5 : 0.5) / std::sqrt(row.at(best)));
}

inline frame frame_of(const image_placement& placement) {
  const auto& [z, y, x] = placement.directions;
  return {reversed(placement.origin), {reversed(x), reversed(y), reversed(z)}};
}

}  // namespace clespan::detail
