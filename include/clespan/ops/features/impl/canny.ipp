#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include <clespan/engines/range.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/ops/features/canny.hpp>
#include <clespan/ops/features/impl/bounds.hpp>
#include <clespan/ops/features/impl/tensor_field.hpp>
#include <clespan/ops/filter/derivatives.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>
#include <clespan/ops/threshold/local.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_thresholds(const operation& op, const canny_options& options) {
  const double most = options.use_quantiles ? 1 : std::numeric_limits<double>::infinity();
  const double low = options.low_threshold.value_or(0);
  require_within(op, "low_threshold", low, 0, most);
  require_within(op, "high_threshold", options.high_threshold.value_or(most), low, most);
}

/// For each place on an axis, 1 over the sum of the weights that fall within it.
CLESPAN_DECL std::vector<double> gains_at_ends(const axis_weights& weights, std::size_t length) {
  const std::size_t radius = weights.size() / 2;
  std::vector<double> before(weights.size() + 1);
  std::partial_sum(weights.begin(), weights.end(), before.begin() + 1);
  std::vector<double> gains(length);
  for (std::size_t i = 0; i < length; ++i) {
    gains[i] = 1 / (before[(std::min)(radius + length - i, weights.size())] -
                    before[radius - (std::min)(i, radius)]);
  }
  return gains;
}

/// The Gaussian mean of the pixels that count. `mask` may have no memory.
CLESPAN_DECL array_ref blurred_for_edges(const filter_call& call, const array_ref& mask,
                                         double sigma, border mode) {
  const operation& op = call.op;
  const pixel_type real = call.real_type();
  const dims& extents = call.src.extents;
  const axis_weights weights = derivative_weights(sigma, 0, derivative_scale::per_pixel);
  std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
  std::fill_n(along.begin(), extents.size(), weights);
  const auto blurred = [&](const array_ref& values) {
    array_ref result = op.temporary(real, extents);
    filter_separably(op, values, result, along, {mode});
    return result;
  };
  const term levelled = without_offset(call);
  array_ref smooth = blurred(stored(op, mask.memory ? choose(mask, levelled, 0) : levelled));
  if (mask.memory) {
    store(op, formula(real, "b > 0 ? a / b : 0", {smooth, blurred(mask)}), smooth);
  } else if (mode == border::constant) {
    term corrected = smooth;
    for (std::size_t from_x = 0; from_x < extents.size(); ++from_x) {
      const array_ref gains =
          upload_reals(op, real, gains_at_ends(weights, xyz_of(extents).at(from_x)));
      corrected =
          formula(real, "a * b[c]", {corrected, table_term(gains), coordinate_term(from_x)});
    }
    store(op, corrected, smooth);
  }
  return smooth;
}

/// The low and the high one. One that is left out yields to one that is given.
CLESPAN_DECL std::array<double, 2> edge_thresholds(const filter_call& call, const array_ref& mask,
                                                   const array_ref& magnitudes,
                                                   const canny_options& options) {
  double unit = 1;
  if (!options.use_quantiles && !(options.low_threshold && options.high_threshold)) {
    const term values = call.src;
    const value_range range = finite_range_of(
        call.op, mask.memory ? formula(call.real_type(), "a ? b : NAN", {mask, values}) : values);
    unit = range.greatest.real - range.least.real;
  }
  const double high =
      options.high_threshold.value_or((std::max)(0.2 * unit, options.low_threshold.value_or(0)));
  const double low = options.low_threshold.value_or((std::min)(0.1 * unit, high));
  if (!options.use_quantiles) return {low, high};
  sorted_pixels sorted(in_one_part(call.op, magnitudes));
  return {sorted.percentile(100 * low), sorted.percentile(100 * high)};
}

/// As grade_edges in gradients.cl.
CLESPAN_DECL array_ref graded_edges(const filter_call& call, const array_ref& mask, double sigma,
                                    const canny_options& options) {
  const operation& op = call.op;
  const array_ref smooth = blurred_for_edges(call, mask, sigma, options.border);
  const array_ref magnitudes = op.temporary(smooth.type, smooth.extents);
  sobel({op, smooth, magnitudes, call.user}, {});
  const auto [low, high] = edge_thresholds(call, mask, magnitudes, options);
  array_ref grades = op.temporary(pixel_type::uint8, smooth.extents);
  stencil(op, smooth, gradients_in(smooth.type, grades.type), {})
      .run("grade_edges", grades, 64,
           {neighbors_in(call, connectivity::box), reads(magnitudes),
            pixel_argument(smooth.type, low), pixel_argument(smooth.type, high),
            reads(mask.memory ? mask : op.temporary(pixel_type::uint8, {1})),
            cl_int{mask.memory != nullptr}});
  return grades;
}

CLESPAN_DECL void canny(const filter_call& call, const term& mask, double sigma,
                        const canny_options& options) {
  call.user->needs_whole_image();
  checked_sigma(call.op, sigma);
  require_thresholds(call.op, options);
  const array_ref counted = mask.is_scalar() ? array_ref() : call.input("mask", mask != 0);
  if (call.src.size() == 0) return;
  apply_hysteresis_threshold(
      {call.op, graded_edges(call, counted, sigma, options), call.dst, call.user}, 0, 1,
      connectivity::box);
}

}  // namespace clespan::detail
