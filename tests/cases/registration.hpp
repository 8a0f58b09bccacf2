#pragma once

#include <cmath>
#include <cstddef>

#include "image.hpp"

namespace cases {

/// Pearson's correlation of `pattern` with the window of `a` from `corner` on.
inline double match_at(const image& a, const image& pattern, const point& corner) {
  const image window =
      generate(pattern.extents, [&](const point& p) { return a.nearest(plus(corner, p)); });
  const double level = mean(window.pixels);
  const image products = each_pixel(
      window, pattern, [&](double pixel, double weight) { return (pixel - level) * weight; });
  const double spread = std::sqrt(variance(window.pixels) * variance(pattern.pixels));
  return spread == 0 ? 0 : mean(products.pixels) / spread;
}

inline image matched(const image& a, const image& pattern) {
  return generate(plus(minus(a.extents, pattern.extents), {1, 1, 1}),
                  [&](const point& corner) { return match_at(a, pattern, corner); });
}

}  // namespace cases
