#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>

#include <clespan/base/voxel_spacing.hpp>

namespace clespan::detail {

CLESPAN_DECL std::array<double, 3> checked_spacing(std::string_view operation,
                                                   const voxel_spacing& spacing, std::size_t rank) {
  if (spacing.rank() != 0 && spacing.rank() != rank) {
    fail<argument_error>(
        {operation, ": spacing is given for ", spacing.rank(), " axes, but the array has ", rank});
  }
  std::array<double, 3> values{1, 1, 1};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const double value = spacing[axis];
    const bool is_length = value > 0 && value <= (std::numeric_limits<double>::max)();
    if (!is_length) {
      fail<argument_error>(
          {operation, ": spacing must be positive and finite, but is ", value, " on axis ", axis});
    }
    values.at(axis) = value;
  }
  return values;
}

}  // namespace clespan::detail
