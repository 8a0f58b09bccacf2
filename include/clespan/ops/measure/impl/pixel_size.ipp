#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <clespan/base/limits.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>

namespace clespan::detail {

CLESPAN_DECL pixel_size::pixel_size(std::string_view operation, const voxel_spacing& spacing,
                                    const dims& extents)
    : rank(extents.size()), axes(axes_that_count(extents)) {
  if (spacing.rank() != 0 && spacing.rank() != rank) {
    fail<argument_error>(
        {operation, ": spacing is given for ", spacing.rank(), " axes, but the array has ", rank});
  }
  std::array<double, 3> counted{1, 1, 1};
  for (const std::size_t axis : axes) counted.at(axis) = spacing[axis];
  counted = checked_spacing(operation, counted, counted.size());
  for (const std::size_t axis : axes) {
    const double step = counted.at(axis);
    if (step > limit::measured_spacing || step < 1 / limit::measured_spacing) {
      fail<argument_error>({operation, ": spacing must be within a factor of ",
                            limit::measured_spacing, " of 1, but is ", step, " on axis ", axis});
    }
    steps.at(axis) = step;
  }
}

CLESPAN_DECL std::array<double, 3> pixel_size::steps_from_x() const {
  std::array<double, 3> from_x{};
  for (std::size_t k = 0; k < dimensions(); ++k)
    from_x.at(k) = steps.at(axes[dimensions() - 1 - k]);
  return from_x;
}

CLESPAN_DECL double pixel_size::volume() const {
  double product = 1;
  for (const std::size_t axis : axes) product *= steps.at(axis);
  return product;
}

CLESPAN_DECL double pixel_size::face_area(std::size_t axis) const {
  double area = 1;
  for (const std::size_t other : axes) area *= other == axis ? 1 : steps.at(other);
  return area;
}

}  // namespace clespan::detail
