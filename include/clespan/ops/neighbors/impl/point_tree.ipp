#pragma once

#include <cmath>
#include <limits>

#include <clespan/ops/neighbors/point_tree.hpp>

namespace clespan::detail {

CLESPAN_DECL float greatest_square_within(float distance) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  if (distance < 0) return -1;
  if (distance == infinity) return infinity;
  float square = distance * distance;
  while (std::sqrt(square) > distance) square = std::nextafter(square, 0.0F);
  while (std::sqrt(std::nextafter(square, infinity)) <= distance) {
    square = std::nextafter(square, infinity);
  }
  return square;
}

}  // namespace clespan::detail
