#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/sums.hpp>

namespace clespan::detail {

CLESPAN_DECL scalar total_of_all_pixels(call& call, statistic kind) {
  call.needs_whole_image();
  reduction total(call.op, call.values(), kind);
  return is_real(call.values().type()) ? total.skip_nan().real_number() : total.whole_sum();
}

CLESPAN_DECL scalar sum_of_all_pixels(call& call) {
  return total_of_all_pixels(call, statistic::sum);
}

CLESPAN_DECL scalar product_of_all_pixels(call& call) {
  return total_of_all_pixels(call, statistic::product);
}

CLESPAN_DECL double mean_of_all_pixels(call& call) {
  call.needs_whole_image();
  return reduction(call.op, call.values(), statistic::mean).skip_nan().real_number();
}

CLESPAN_DECL double variance_of_all_pixels(call& call, const deviation_options& options) {
  call.needs_whole_image();
  return reduction(call.op, call.values(), statistic::variance, options.ddof)
      .skip_nan()
      .real_number();
}

CLESPAN_DECL double standard_deviation_of_all_pixels(call& call, const deviation_options& options) {
  return std::sqrt(variance_of_all_pixels(call, options));
}

/// Returns the mass.
CLESPAN_DECL double center_of_mass(call& call, std::span<double> centre) {
  call.needs_whole_image();
  require_pixels(call.op, call.extents());
  const std::vector<double> sums = mass_and_moments(call.op, call.values());
  divide_by_mass(sums, centre);
  return sums[0];
}

}  // namespace clespan::detail
