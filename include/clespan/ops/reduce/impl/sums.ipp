#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/reduce/sums.hpp>

namespace clespan::detail {

CLESPAN_DECL scalar sum_of_all_pixels(call& call) {
  call.needs_whole_image();
  reduction sum(call.op, call.values(), statistic::sum);
  return is_real(call.values().type()) ? sum.skip_nan().real_number() : sum.whole_sum();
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
  const pixel_type real = widest_real(call.op);
  const term& all = call.values();
  const term weights = is_real(all.type()) ? formula(all.type(), "a == a ? a : 0", {all}) : all;
  const double mass = real_sum(call.op, weights);
  for (std::size_t axis = 0; axis < centre.size(); ++axis) {
    const term moments =
        convert(weights, real) * convert(coordinate_term(centre.size() - 1 - axis), real);
    centre[axis] =
        mass == 0 ? std::numeric_limits<double>::quiet_NaN() : real_sum(call.op, moments) / mass;
  }
  return mass;
}

}  // namespace clespan::detail
