#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/sort.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// A number for each object, in the order of the ranks from 1 on.
using object_values = std::vector<double>;

/// The objects of one label image, as every measurement needs them.
struct labelled_objects {
  labelled_objects(const operation& on, const array_ref& labels, const voxel_spacing& spacing);

  [[nodiscard]] std::size_t count() const { return index.count(); }
  /// Of the axes that count.
  [[nodiscard]] std::size_t dimensions() const { return pixel.axes.size(); }
  /// Along those axes, from x on; 0 along further ones.
  [[nodiscard]] std::array<double, 3> steps() const;
  /// Which entry of a row of three axes belongs to one of those, from x on.
  [[nodiscard]] std::size_t row_axis(std::size_t from_x) const {
    return pixel.axes[dimensions() - 1 - from_x] + 3 - pixel.rank;
  }

  /// Of a plain buffer in the labels' shape.
  [[nodiscard]] std::vector<label_statistics<3>> statistics(const array_ref& values) const;

  /// Each pixel's entry in a vector of reals, or 0 on the background.
  [[nodiscard]] term spread(const object_values& values, pixel_type real) const;

  /// The raster indices of each object's pixels at which `chosen`, which is 0 on the background,
  /// is not 0.
  [[nodiscard]] object_lists places(const term& chosen) const;

  const operation& op;
  pixel_size pixel;
  label_index index;
  array_ref ranks;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/labelled_objects.ipp>
#endif
