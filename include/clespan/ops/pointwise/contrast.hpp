#pragma once

#include <cmath>

#include <clespan/ops/pointwise/recipe.hpp>
#include <clespan/ops/reduce/percentile.hpp>
#include <clespan/ops/reduce/range.hpp>

namespace clespan {

/// `dst = m * (src / m)^gamma`, where m is the greatest pixel; an `m` of 0 leaves `src` as it is.
/// Throws shape_error.
template <readable Src, writable Dst>
void gamma_correction(const Src& src, Dst&& dst, double gamma = 1) {
  const double greatest = src.empty() ? 0 : static_cast<double>(maximum_of_all_pixels(src));
  detail::pointwise<void>(detail::arithmetic("gamma_correction", "b == 0 ? a : b * pow(a / b, c)"),
                          src, {greatest, gamma}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gamma_correction(const Src& src, double gamma = 1) {
  auto dst = detail::create_result<detail::real_for<Src>>("gamma_correction", src);
  clespan::gamma_correction(src, dst, gamma);
  return dst;
}

/// Maps the range between two percentiles to 0..1, and clips the rest. A percentile of 0 or less
/// stands for the least pixel if it is the low one, and else for the greatest. An empty range gives
/// 1 above it and else 0, and NaN stays. Throws shape_error, or argument_error for a percentile
/// above 100 or a pair in the wrong order.
template <readable Src, writable Dst>
void normalize(const Src& src, Dst&& dst, double low_percentile = -1, double high_percentile = -1) {
  const double top = high_percentile <= 0 ? 100 : high_percentile;
  if (std::isnan(low_percentile + top) || low_percentile > top || top > 100) {
    detail::fail<argument_error>({"normalize: the percentiles are ", low_percentile, " and ",
                                  high_percentile, ", but must rise, to at most 100"});
  }
  double low = 0;
  double high = 0;
  if (!src.empty()) {
    low = low_percentile <= 0 ? static_cast<double>(minimum_of_all_pixels(src))
                              : percentile(src, low_percentile);
    high = top == 100 ? static_cast<double>(maximum_of_all_pixels(src)) : percentile(src, top);
  }
  detail::pointwise<void>(
      detail::arithmetic("normalize", "a <= b ? 0 : a >= c ? 1 : (a - b) / (c - b)"), src,
      {low, high}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto normalize(const Src& src, double low_percentile = -1,
                             double high_percentile = -1) {
  auto dst = detail::create_result<detail::real_for<Src>>("normalize", src);
  clespan::normalize(src, dst, low_percentile, high_percentile);
  return dst;
}

}  // namespace clespan
