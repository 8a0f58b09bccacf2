#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/base/shape.hpp>

namespace clespan::detail {

/// A point or vector as (z, y, x).
using vector3 = std::array<double, 3>;

/// `values`, which are for the last axes, with `otherwise` on those before them.
vector3 on_three_axes(std::span<const double> values, double otherwise);

vector3 lengths_of(const dims& extents);

/// Exact at multiples of 90 degrees.
double sine_of_degrees(double degrees);
inline double cosine_of_degrees(double degrees) {
  return sine_of_degrees(std::remainder(degrees, 360) + 90);
}

/// p -> linear p + shift, on (z, y, x).
struct affine_map {
  std::array<vector3, 3> linear{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  vector3 shift{};

  static affine_map translation(const vector3& by);

  static affine_map scaling(const vector3& by) {
    return {{{{by[0], 0, 0}, {0, by[1], 0}, {0, 0, by[2]}}}};
  }

  /// About z, x turns toward y; about x, y toward z; about y, z toward x.
  static affine_map rotation(std::size_t axis, double degrees);

  /// This map, and `next` after it.
  [[nodiscard]] affine_map then(const affine_map& next) const;

  /// Throws argument_error if there is none.
  [[nodiscard]] affine_map inverse(std::string_view operation) const;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/affine_map.ipp>
#endif
