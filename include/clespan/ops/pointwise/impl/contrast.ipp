#pragma once

#include <array>
#include <cmath>
#include <limits>

#include <clespan/engines/range.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/ops/pointwise/contrast.hpp>
#include <clespan/ops/pointwise/impl/formulas.hpp>

namespace clespan::detail {

CLESPAN_DECL void gamma_correction(call& user, double gamma) {
  const bool is_empty = dense_bytes(user.extents(), 1) == 0;
  const scalar greatest = is_empty ? 0 : finite_range_of(user.op, user.values()).greatest;
  calculate(user, {greatest, gamma}, "b == 0 ? a : b * pow(a / b, c)");
  user.needs_whole_image();
}

/// An infinite percentile would leave no contrast among the other pixels, so the finite extreme
/// stands in for it.
CLESPAN_DECL std::array<double, 2> finite_percentiles(call& user, double low, double high) {
  std::array<double, 2> ends{-std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::infinity()};
  if (low > 0 || high < 100) {
    sorted_pixels sorted(in_one_part(user.op, user.src()));
    if (low > 0) ends[0] = sorted.percentile(low);
    if (high < 100) ends[1] = sorted.percentile(high);
    if (std::isfinite(ends[0]) && std::isfinite(ends[1])) return ends;
  }
  const value_range range = finite_range_of(user.op, user.values());
  return {std::fmin(std::fmax(ends[0], range.least.real), range.greatest.real),
          std::fmax(std::fmin(ends[1], range.greatest.real), range.least.real)};
}

CLESPAN_DECL void normalize(call& user, double low_percentile, double high_percentile) {
  const double top = high_percentile <= 0 ? 100 : high_percentile;
  if (std::isnan(low_percentile + top) || low_percentile > top || top > 100) {
    fail<argument_error>({user.op.name(), ": the percentiles are ", low_percentile, " and ",
                          high_percentile, ", but must rise, to at most 100"});
  }
  std::array<double, 2> ends{};
  if (dense_bytes(user.extents(), 1) > 0) ends = finite_percentiles(user, low_percentile, top);
  calculate(user, {ends[0], ends[1]}, "a <= b ? 0 : a >= c ? 1 : (a - b) / (c - b)");
  user.needs_whole_image();
}

}  // namespace clespan::detail
