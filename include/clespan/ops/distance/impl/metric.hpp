#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <clespan/base/pixel.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/base/voxel_spacing.hpp>

namespace clespan::detail {

/// Squared distances within one array as integers, called costs: the sum over the axes of a weight
/// times the squared steps. Comparing them is exact, and so the same on every device.
/// Axes of one pixel are left out; the others are counted from x on.
class integer_metric {
 public:
  /// Where weights must be rounded, the finest step has up to 2^`most_bits` units.
  integer_metric(std::string_view operation, const dims& extents, const voxel_spacing& spacing,
                 int most_bits);

  /// The same costs, for a part of the array that has all of its axes.
  [[nodiscard]] integer_metric within(const dims& part) const;

  /// Which of the array's it is.
  [[nodiscard]] std::size_t axis(std::size_t from_x) const { return axes_.at(from_x); }
  /// Of two offsets, along the first two axes.
  [[nodiscard]] pixel_type offset_type() const { return offset_type_; }
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return extents_.at(axis); }
  [[nodiscard]] std::int64_t weight(std::size_t axis) const { return weights_.at(axis); }
  /// The distance whose cost is 1.
  [[nodiscard]] double unit() const { return unit_; }
  /// The distance between opposite corners.
  [[nodiscard]] double diagonal() const;

  /// The greatest cost in the array that is within `distance`, which may be infinite.
  [[nodiscard]] std::int64_t cost_within(double distance) const;

  [[nodiscard]] bool fits_32_bits() const {
    return greatest_ <= (std::numeric_limits<std::int32_t>::max)();
  }

 private:
  /// Takes the finest step as so many units. Returns whether all costs then fit 63 bits.
  bool weigh(double finest, double parts);

  std::size_t rank_ = 0;
  pixel_type offset_type_ = pixel_type::uint32;
  std::array<std::size_t, 3> axes_{};
  std::array<std::size_t, 3> extents_{1, 1, 1};
  std::array<double, 3> steps_{};  // in the finest step
  std::array<std::int64_t, 3> weights_{1, 1, 1};
  double unit_ = 1;
  double error_ = 0;  // the weights' greatest, relative
  std::int64_t greatest_ = 0;
};

/// For features up to `reach` away, which may be infinite.
integer_metric metric_for(std::string_view operation, const dims& extents,
                          const voxel_spacing& spacing, double reach);

/// Throws argument_error unless `real` holds every distance.
void require_distances_fit(std::string_view operation, const integer_metric& metric,
                           pixel_type real);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/distance/impl/metric.ipp>
#endif
