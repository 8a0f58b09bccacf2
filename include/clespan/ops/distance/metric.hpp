#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <clespan/base/shape.hpp>
#include <clespan/base/voxel_spacing.hpp>

namespace clespan::detail {

/// Squared distances within one array as integers, called costs: the sum over the axes of a weight
/// times the squared steps. Comparing them is exact, and so the same on every device.
/// Axes of one pixel are left out; the others are counted from x on.
class integer_metric {
 public:
  CLESPAN_HOST_CONTROL integer_metric(std::string_view operation, const dims& extents,
                                      const voxel_spacing& spacing) {
    const std::array<double, 3> given = checked_spacing(operation, spacing, extents.size());
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      if (extents[axis] < 2) continue;
      extents_.at(rank_) = extents[axis];
      steps_.at(rank_++) = given.at(axis);
    }
    if (rank_ == 0) return;
    const double finest = *std::min_element(steps_.data(), steps_.data() + rank_);
    for (std::size_t axis = 0; axis < rank_; ++axis) steps_.at(axis) /= finest;

    // Spacings such as (0.29, 0.26) are multiples of one length, and have exact and small weights.
    for (int parts = 1; parts <= 1024; ++parts) {
      if (weigh(finest, parts) && error_ < 1e-14) return;
    }
    for (int bits = 26; bits >= 8; --bits) {
      if (weigh(finest, std::ldexp(1.0, bits))) return;
    }
    fail<shape_error>({operation, ": shape ", extents,
                       " is too long for exact distances at this spacing: its diagonal may span "
                       "8 million of the finest steps"});
  }

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return extents_.at(axis); }
  [[nodiscard]] std::int64_t weight(std::size_t axis) const { return weights_.at(axis); }
  /// The distance whose cost is 1.
  [[nodiscard]] double unit() const { return unit_; }

  /// The greatest cost in the array that is within `distance`, which may be infinite.
  [[nodiscard]] std::int64_t cost_within(double distance) const {
    // Rounding must not exclude a pixel at just that distance, such as the root of 3.
    const double cost = std::pow(distance / unit_, 2) * (1 + error_ + 0x1p-50);
    return cost >= static_cast<double>(greatest_) ? greatest_ : static_cast<std::int64_t>(cost);
  }

  [[nodiscard]] bool fits_32_bits() const {
    return greatest_ <= (std::numeric_limits<std::int32_t>::max)();
  }

 private:
  /// Takes the finest step as so many units. Returns whether all costs then fit 63 bits.
  CLESPAN_HOST_CONTROL bool weigh(double finest, double parts) {
    unit_ = finest / parts;
    error_ = 0;
    greatest_ = 0;
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      const double exact = std::pow(steps_.at(axis) * parts, 2);
      const auto span = static_cast<std::int64_t>(extents_.at(axis) - 1);
      const double reach = exact * std::pow(static_cast<double>(span), 2);
      if (static_cast<double>(greatest_) + reach > 0x1p62) return false;
      weights_.at(axis) = std::llround(exact);
      error_ = (std::max)(error_, std::abs(std::round(exact) - exact) / exact);
      greatest_ += weights_.at(axis) * span * span;
    }
    return true;
  }

  std::size_t rank_ = 0;
  std::array<std::size_t, 3> extents_{1, 1, 1};
  std::array<double, 3> steps_{};  // in the finest step
  std::array<std::int64_t, 3> weights_{1, 1, 1};
  double unit_ = 1;
  double error_ = 0;  // the weights' greatest, relative
  std::int64_t greatest_ = 0;
};

}  // namespace clespan::detail
