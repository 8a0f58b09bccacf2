#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include <clespan/ops/filter/gaussian_derivative.hpp>

namespace clespan::detail {

CLESPAN_DECL axis_weights derivative_weights(double sigma, int order, derivative_scale scale) {
  if (sigma == 0) return {1.0};
  const bool per_pixel = scale == derivative_scale::per_pixel;
  const auto width = static_cast<std::size_t>(std::lround(per_pixel ? 4 * sigma : 8 * sigma));
  const std::size_t radius = per_pixel || width == 0 ? width : (width - 1) / 2;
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
  for (double& weight : weights) weight /= per_pixel ? 1 : magnitudes;
  return weights;
}

CLESPAN_DECL void gaussian_derivative(const filter_call& call, std::span<const double> sigmas,
                                      std::span<const double> orders,
                                      const derivative_options& options) {
  std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
  for (std::size_t axis = 0; axis < sigmas.size(); ++axis) {
    const double order = orders[axis];
    if (order != 0 && order != 1 && order != 2) {
      fail<argument_error>({call.op.name(), ": order is ", order, ", but must be 0, 1 or 2"});
    }
    along[sigmas.size() - 1 - axis] = derivative_weights(checked_sigma(call.op, sigmas[axis]),
                                                         static_cast<int>(order), options.scale);
  }
  filter_separably(call.op, call.src, call.dst, along, {options.border, options.constant});
}

}  // namespace clespan::detail
