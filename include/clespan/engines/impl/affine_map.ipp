#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <span>
#include <string_view>

#include <clespan/engines/affine_map.hpp>

namespace clespan::detail {

CLESPAN_DECL vector3 on_three_axes(std::span<const double> values, double otherwise) {
  vector3 all{otherwise, otherwise, otherwise};
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    all[3 - values.size() + axis] = values[axis];
  }
  return all;
}

CLESPAN_DECL vector3 lengths_of(const dims& extents) {
  vector3 all{1, 1, 1};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    all[3 - extents.size() + axis] = static_cast<double>(extents[axis]);
  }
  return all;
}

CLESPAN_DECL double sine_of_degrees(double degrees) {
  const double turn = std::remainder(degrees, 360);
  return std::abs(turn) == 180 ? 0 : std::sin(turn / 180 * std::numbers::pi);
}

CLESPAN_DECL affine_map affine_map::translation(const vector3& by) {
  affine_map map;
  map.shift = by;
  return map;
}

CLESPAN_DECL affine_map affine_map::rotation(std::size_t axis, double degrees) {
  const std::size_t from = (axis + 2) % 3;
  const std::size_t toward = (axis + 1) % 3;
  affine_map map;
  map.linear[from][from] = map.linear[toward][toward] = cosine_of_degrees(degrees);
  map.linear[toward][from] = sine_of_degrees(degrees);
  map.linear[from][toward] = -sine_of_degrees(degrees);
  return map;
}

CLESPAN_DECL affine_map affine_map::then(const affine_map& next) const {
  affine_map both{{}, next.shift};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t k = 0; k < 3; ++k) {
      both.shift[row] += next.linear[row][k] * shift[k];
      for (std::size_t column = 0; column < 3; ++column) {
        both.linear[row][column] += next.linear[row][k] * linear[k][column];
      }
    }
  }
  return both;
}

CLESPAN_DECL affine_map affine_map::inverse(std::string_view operation) const {
  const auto entry = [&](std::size_t row, std::size_t column) {
    return linear[row % 3][column % 3];
  };
  affine_map back;
  double determinant = 0;
  double before_cancelling = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      const double added = entry(row + 1, column + 1) * entry(row + 2, column + 2);
      const double taken = entry(row + 1, column + 2) * entry(row + 2, column + 1);
      back.linear[column][row] = added - taken;
      if (row > 0) continue;
      determinant += linear[0][column] * (added - taken);
      before_cancelling += std::abs(linear[0][column]) * (std::abs(added) + std::abs(taken));
    }
  }
  if (!std::isfinite(determinant) || std::abs(determinant) <= 1e-12 * before_cancelling) {
    fail<argument_error>(
        {operation, ": the transform is singular: its determinant is ", determinant});
  }
  for (vector3& row : back.linear) {
    for (double& value : row) value /= determinant;
  }
  return translation({-shift[0], -shift[1], -shift[2]}).then(back);
}

}  // namespace clespan::detail
