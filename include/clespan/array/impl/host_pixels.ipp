#pragma once

#include <cstddef>
#include <span>

#include <clespan/array/host_pixels.hpp>

namespace clespan::detail {

CLESPAN_DECL bool crowds_pixels(std::span<const std::size_t> extents,
                                std::span<const std::size_t> steps) {
  for (const std::size_t largest : steps) {
    std::size_t indices = 1;
    std::size_t reach = 1;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
      if (steps[axis] > largest) continue;
      indices *= extents[axis];
      reach += (extents[axis] - 1) * steps[axis];
    }
    if (indices > reach) return true;
  }
  return false;
}

}  // namespace clespan::detail
