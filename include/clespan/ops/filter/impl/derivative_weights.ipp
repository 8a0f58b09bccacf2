#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include <clespan/engines/missing.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>

namespace clespan::detail {

// A Gaussian's derivative is the Gaussian times a polynomial, which is orthogonal under it to those
// of lower order. Here that holds for the sampled, cut-off Gaussian instead of the ideal one. So
// polynomials up to the order come out right at any sigma, and a narrow one gives plain
// differences.
CLESPAN_DECL axis_weights weights_per_pixel(double sigma, int order, std::size_t radius) {
  if (order == 0) return gaussian_weights(sigma, radius);
  radius = (std::max)(radius, static_cast<std::size_t>(order + 1) / 2);
  const double narrowest = order <= 2 ? 0.1 : 0.25;  // any less would only lose digits
  axis_weights weights = gaussian_weights((std::max)(sigma, narrowest), radius);
  axis_weights lower(weights.size());
  axis_weights polynomial(weights.size(), 1.0);
  double norm = 1;
  double ratio = 0;
  double factorial = 1;
  for (int degree = 1; degree <= order; ++degree) {
    const double lower_norm = std::exchange(norm, 0);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const double offset = static_cast<double>(k) - static_cast<double>(radius);
      lower[k] = std::exchange(polynomial[k], (offset * polynomial[k]) - (ratio * lower[k]));
      norm += weights[k] * polynomial[k] * polynomial[k];
    }
    ratio = norm / lower_norm;
    factorial *= degree;
  }
  for (std::size_t k = 0; k < weights.size(); ++k) weights[k] *= factorial * polynomial[k] / norm;
  return weights;
}

CLESPAN_DECL axis_weights weights_of_scipy(double sigma, int order, std::size_t radius) {
  axis_weights weights = gaussian_weights(sigma, radius);
  auto offset = -static_cast<double>(radius);
  for (double& weight : weights) {
    double lower = 0;
    for (int degree = 0; degree < order; ++degree)
      lower = std::exchange(weight, ((offset * weight) - (degree * lower)) / (sigma * sigma));
    offset += 1;
  }
  return weights;
}

CLESPAN_DECL axis_weights weights_of_clesperanto(double sigma, int order, std::size_t radius) {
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

CLESPAN_DECL axis_weights derivative_weights(double sigma, int order, derivative_scale scale,
                                             std::optional<std::size_t> radius) {
  if (sigma == 0) return {1.0};
  const auto pixels = [&](int sigmas) {
    return static_cast<std::size_t>(std::lround(sigmas * sigma));
  };
  if (scale == derivative_scale::scipy)
    return weights_of_scipy(sigma, order, radius.value_or(pixels(4)));
  if (scale == derivative_scale::clesperanto) {
    const std::size_t width = (std::max)(pixels(8), std::size_t{1});
    return weights_of_clesperanto(sigma, order, radius.value_or((width - 1) / 2));
  }
  // Cut off at 4 sigma, a second derivative would be nearly 1% off.
  return weights_per_pixel(sigma, order, radius.value_or(pixels(4 + ((order + 1) / 2))));
}

CLESPAN_DECL axis_weights derivative_weights(const operation& op, double sigma, int order,
                                             const derivative_options& options) {
  if (!options.truncate) return derivative_weights(checked_sigma(op, sigma), order, options.scale);
  return derivative_weights(sigma, order, options.scale,
                            truncated_radius(op, sigma, *options.truncate));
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
