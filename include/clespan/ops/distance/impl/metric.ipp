#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/ops/distance/impl/metric.hpp>

namespace clespan::detail {

CLESPAN_DECL integer_metric::integer_metric(std::string_view operation, const dims& extents,
                                            const voxel_spacing& spacing, int most_bits) {
  const std::array<double, 3> given = checked_spacing(operation, spacing, extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    if (extents[axis] < 2) continue;
    axes_.at(rank_) = axis;
    extents_.at(rank_) = extents[axis];
    steps_.at(rank_++) = given.at(axis);
  }
  if (extents_[0] > INT16_MAX || (rank_ == 3 && extents_[1] > INT16_MAX))
    offset_type_ = pixel_type::uint64;
  if (rank_ == 0) return;
  const double finest = *std::min_element(steps_.data(), steps_.data() + rank_);
  for (std::size_t axis = 0; axis < rank_; ++axis) steps_.at(axis) /= finest;

  // Spacings such as (0.29, 0.26) are multiples of one length, and have exact and small weights.
  for (int parts = 1; parts <= 1024; ++parts) {
    if (weigh(finest, parts) && error_ < 1e-14) return;
  }
  for (int bits = most_bits; bits >= 8; --bits) {
    if (weigh(finest, std::ldexp(1.0, bits))) return;
  }
  fail<shape_error>({operation, ": shape ", extents,
                     " is too long for exact distances at this spacing: its diagonal may span "
                     "8 million of the finest steps"});
}

CLESPAN_DECL integer_metric integer_metric::within(const dims& part) const {
  integer_metric same = *this;
  for (std::size_t k = 0; k < rank_; ++k) same.extents_.at(k) = part[axes_.at(k)];
  return same;
}

CLESPAN_DECL double integer_metric::diagonal() const {
  return unit_ * std::sqrt(static_cast<double>(greatest_));
}

CLESPAN_DECL std::int64_t integer_metric::cost_within(double distance) const {
  // Rounding must not exclude a pixel at just that distance, such as the root of 3.
  const double cost = std::pow(distance / unit_, 2) * (1 + error_ + 0x1p-50);
  return cost >= static_cast<double>(greatest_) ? greatest_ : static_cast<std::int64_t>(cost);
}

CLESPAN_DECL bool integer_metric::weigh(double finest, double parts) {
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

CLESPAN_DECL integer_metric metric_for(std::string_view operation, const dims& extents,
                                       const voxel_spacing& spacing, double reach) {
  // Twelve bits fit diagonals of half a million steps, so that tiles round as their whole does.
  return {operation, extents, spacing, std::isinf(reach) ? 26 : 12};
}

CLESPAN_DECL void require_distances_fit(std::string_view operation, const integer_metric& metric,
                                        pixel_type real) {
  const bool is_wide = real == pixel_type::float64;
  const double least = is_wide ? DBL_MIN : FLT_MIN;
  const double most = (is_wide ? DBL_MAX : FLT_MAX) / 2;  // leaves room for rounding
  if (metric.unit() < least || metric.diagonal() > most) {
    fail<argument_error>({operation, ": at this spacing the distances go from ", metric.unit(),
                          " to ", metric.diagonal(), ", but ", name_of(real), " holds ", least,
                          " to ", most, "; give the spacing in another unit"});
  }
}

}  // namespace clespan::detail
