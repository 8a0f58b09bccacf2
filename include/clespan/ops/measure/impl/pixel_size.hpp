#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <clespan/base/config.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/base/voxel_spacing.hpp>

namespace clespan::detail {

/// The size of an image's pixels. An axis of extent 1 does not count, whatever its spacing says.
struct pixel_size {
  /// Throws argument_error for a bad spacing.
  pixel_size(std::string_view operation, const voxel_spacing& spacing, const dims& extents);

  /// Of the axes that count.
  [[nodiscard]] std::size_t dimensions() const { return axes.size(); }
  /// Along those axes, from x on; 0 along further ones.
  [[nodiscard]] std::array<double, 3> steps_from_x() const;
  /// Which entry of a row of three axes belongs to one of those, from x on.
  [[nodiscard]] std::size_t row_axis(std::size_t from_x) const {
    return axes[dimensions() - 1 - from_x] + 3 - rank;
  }

  /// An area in a plane, and a length in a row.
  [[nodiscard]] double volume() const;
  /// Of the face between neighbours along an axis; a length in a plane.
  [[nodiscard]] double face_area(std::size_t axis) const;

  std::size_t rank;
  dims axes;                      // those that count
  std::array<double, 3> steps{};  // in the order of the shape; 0 along the others
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/pixel_size.ipp>
#endif
