#pragma once

#include <array>
#include <cstddef>
#include <span>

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
    const bool valid = radius >= 0 && radius <= 1e6;
    if (!valid) {
      fail<argument_error>({op.name(), ": radius is ", radius, ", but must be from 0 to 1000000"});
    }
    xyz[axis] = static_cast<cl_int>(radius);
  }
  return xyz;
}

}  // namespace clespan::detail
