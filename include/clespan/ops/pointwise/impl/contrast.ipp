#pragma once

#include <algorithm>
#include <cmath>

#include <clespan/ops/pointwise/contrast.hpp>
#include <clespan/ops/pointwise/impl/formulas.hpp>
#include <clespan/ops/reduce/percentile.hpp>

namespace clespan::detail {

CLESPAN_DECL void gamma_correction(call& user, double gamma) {
  const double greatest = dense_bytes(user.extents(), 1) == 0 ? 0 : percentile(user.src(), 100);
  calculate(user, {greatest, gamma}, "b == 0 ? a : b * pow(a / b, c)");
  user.needs_whole_image();
}

CLESPAN_DECL void normalize(call& user, double low_percentile, double high_percentile) {
  const double top = high_percentile <= 0 ? 100 : high_percentile;
  if (std::isnan(low_percentile + top) || low_percentile > top || top > 100) {
    fail<argument_error>({user.op.name(), ": the percentiles are ", low_percentile, " and ",
                          high_percentile, ", but must rise, to at most 100"});
  }
  double low = 0;
  double high = 0;
  if (dense_bytes(user.extents(), 1) > 0) {
    low = percentile(user.src(), (std::max)(low_percentile, 0.0));
    high = percentile(user.src(), top);
  }
  calculate(user, {low, high}, "a <= b ? 0 : a >= c ? 1 : (a - b) / (c - b)");
  user.needs_whole_image();
}

}  // namespace clespan::detail
