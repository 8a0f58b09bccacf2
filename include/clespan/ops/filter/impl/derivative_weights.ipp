#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <clespan/engines/missing.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>

namespace clespan::detail {

// The sum of each weight times that power of its offset.
CLESPAN_DECL double moment_of(const axis_weights& weights, int power) {
  double offset = (1 - static_cast<double>(weights.size())) / 2;
  double sum = 0;
  for (const double weight : weights) sum += weight * std::pow(offset++, power);
  return sum;
}

// The moments of the sampled, cut-off Gaussian stand in for those of the ideal one. Polynomials
// up to the parabola then come out right at any sigma, and a narrow one gives plain differences.
CLESPAN_DECL axis_weights weights_per_pixel(double sigma, int order) {
  if (order == 0) return gaussian_weights(sigma, static_cast<std::size_t>(std::lround(4 * sigma)));
  constexpr double narrowest = 0.1;  // gives the same differences as any less, without underflow
  // Cut off at 4 sigma, a second derivative would be nearly 1% off.
  const auto radius = (std::max)(std::lround(5 * sigma), 1L);
  axis_weights weights =
      gaussian_weights((std::max)(sigma, narrowest), static_cast<std::size_t>(radius));
  const double variance = moment_of(weights, 2);
  const double curvature = (moment_of(weights, 4) - (variance * variance)) / 2;
  auto offset = static_cast<double>(-radius);
  for (double& weight : weights) {
    weight *= order == 1 ? offset / variance : ((offset * offset) - variance) / curvature;
    offset += 1;
  }
  return weights;
}

CLESPAN_DECL axis_weights weights_of_clesperanto(double sigma, int order) {
  const auto width = static_cast<std::size_t>(std::lround(8 * sigma));
  const std::size_t radius = width == 0 ? 0 : (width - 1) / 2;
  axis_weights weights = gaussian_weights(sigma, radius);
  const double peak = weights[radius];
  double magnitudes = 0;
  double offset = -static_cast<double>(radius);
  for (double& weight : weights) {
    const double distance = offset / sigma;
    if (order == 1) weight *= distance / sigma;
    if (order == 2) weight *= ((distance * distance) - 1) / (sigma * sigma);
    magnitudes += weight == 0 ? peak : std::abs(weight);
    offset += 1;
  }
  for (double& weight : weights) weight /= magnitudes;
  return weights;
}

CLESPAN_DECL axis_weights derivative_weights(double sigma, int order, derivative_scale scale) {
  if (sigma == 0) return {1.0};
  return scale == derivative_scale::per_pixel ? weights_per_pixel(sigma, order)
                                              : weights_of_clesperanto(sigma, order);
}

CLESPAN_DECL double derivative_reach(const axis_weights& weights,
                                     const derivative_options& options) {
  return static_cast<double>(weights.size() - 1) / (options.skip_nan ? 1 : 2);
}

CLESPAN_DECL array_ref without_gaps(const filter_call& call, const std::array<double, 3>& sigmas,
                                    const std::array<axis_weights, 3>& weights,
                                    const derivative_options& options) {
  const filter_options edge{options.border, options.constant, options.skip_nan};
  if (!skips_nan(call.src, edge)) return call.src;
  if (options.border == border::constant && std::isnan(options.constant))
    refuse_skip_nan(call.op, call.src, edge);
  constexpr double narrowest = 0.2;  // still gives the next pixels a weight in float
  std::array<axis_weights, 3> along;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    along[axis] = gaussian_weights((std::max)(sigmas[axis], narrowest), weights[axis].size() / 2);
  }
  array_ref filled = call.op.temporary(call.src.type, call.src.extents);
  filter_separably(call.op, call.src, filled, along, edge);
  store(call.op, formula(filled.type, "a == a ? a : b", {call.src, filled}), filled);
  return filled;
}

}  // namespace clespan::detail
