#pragma once

// What the bodies of this family do with their parameters.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string_view>

#include <clespan/expr/typed_numbers.hpp>

namespace clespan::detail {

inline constexpr int most_restoration_steps = 1'000'000;

/// estimate_sigma() of a plain buffer without axes of extent 1. The defaults follow from it.
double noise_of(const operation& op, const array_ref& src);

inline void require_from_to(const operation& op, std::string_view name, double value, double least,
                            double greatest) {
  if (value >= least && value <= greatest) return;
  fail<argument_error>(
      {op.name(), ": ", name, " is ", value, ", but must be from ", least, " to ", greatest});
}

inline double greatest_real(pixel_type real) {
  return real == pixel_type::float64 ? DBL_MAX : double{FLT_MAX};
}

/// A number that is not negative, for a kernel that would make NaN of infinity.
inline argument finite_argument(pixel_type real, double value) {
  return pixel_argument(real, (std::min)(value, greatest_real(real)));
}

/// The power of two that brings `magnitude` near 1, so that squares neither overflow nor vanish.
inline double unit_for(pixel_type real, double magnitude) {
  const int bound = real == pixel_type::float64 ? 1000 : 120;
  return magnitude == 0 ? 1 : std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -bound, bound));
}

}  // namespace clespan::detail
