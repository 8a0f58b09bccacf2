#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/base/halo.hpp>

namespace clespan {

CLESPAN_DECL std::size_t halo::operator[](std::size_t axis) const {
  if (rank() == 0) return pixels_.empty() ? 0 : pixels_.front();
  detail::require_axis(axis, rank());
  return pixels_[axis];
}

CLESPAN_DECL halo halo::scaled(std::string_view name, std::span<const double> values, double factor,
                               double rounding) {
  halo result;
  for (const double value : values) {
    const bool valid = value >= 0 && value <= 1e6;
    if (!valid)
      detail::fail<argument_error>({name, " is ", value, ", but must be from 0 to 1000000"});
    result.pixels_.push_back(static_cast<std::size_t>((factor * value) + rounding));
  }
  return result;
}

}  // namespace clespan
