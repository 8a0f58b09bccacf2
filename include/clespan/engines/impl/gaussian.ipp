#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/gaussian.hpp>

namespace clespan::detail {

CLESPAN_DECL double checked_sigma(const operation& op, double sigma) {
  if (std::isnan(sigma) || sigma < 0 || sigma > limit::sigma) {
    fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be from 0 to 1000000"});
  }
  return sigma;
}

CLESPAN_DECL axis_weights gaussian_weights(double sigma, std::size_t radius) {
  axis_weights weights((2 * radius) + 1, 1.0);
  double total = 1;
  for (std::size_t k = 1; k <= radius; ++k) {
    const double distance = static_cast<double>(k) / sigma;
    weights[radius - k] = weights[radius + k] = std::exp(-0.5 * distance * distance);
    total += 2 * weights[radius + k];
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

CLESPAN_DECL std::vector<double> blur_radii(const operation& op, std::span<const double> sigmas) {
  std::vector<double> radii;
  for (const double sigma : sigmas) radii.push_back(4 * checked_sigma(op, sigma));
  return radii;
}

CLESPAN_DECL void blur(const operation& op, const array_ref& src, const array_ref& dst,
                       std::span<const double> sigmas, const filter_options& options) {
  std::array<axis_weights, 3> along;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double sigma =
        axis < sigmas.size() ? checked_sigma(op, sigmas[sigmas.size() - 1 - axis]) : 0;
    along[axis] = gaussian_weights(sigma, static_cast<std::size_t>(4 * sigma));
  }
  filter_separably(op, src, dst, along, options);
}

}  // namespace clespan::detail
