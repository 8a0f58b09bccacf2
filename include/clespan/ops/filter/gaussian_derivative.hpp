#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/stencil.hpp>

namespace clespan {

/// How the weights of a Gaussian's derivative are cut off and scaled.
enum class derivative_scale : std::uint8_t {
  /// clEsperanto's: ceil(floor(8 sigma + 0.5) / 2) - 1 to each side, and divided by the sum of
  /// their
  /// magnitudes, in which a weight of 0 counts as 1.
  clesperanto,
  /// scipy's: floor(4 sigma + 0.5) to each side, so that a ramp of 1 for each pixel gives 1.
  per_pixel
};

/// The choices of gaussian_derivative().
struct derivative_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  derivative_scale scale = derivative_scale::clesperanto;
};

namespace detail {

CLESPAN_HOST_CONTROL inline axis_weights derivative_weights(double sigma, int order,
                                                            derivative_scale scale) {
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

CLESPAN_HOST_CONTROL inline void gaussian_derivative(const filter_call& call,
                                                     std::span<const double> sigmas,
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

}  // namespace detail

/// Convolves each axis with a Gaussian's derivative of that axis's `order`: 0, 1 or 2. An axis with
/// sigma 0 is left alone. Throws as gaussian_blur() does, and argument_error for another order.
template <readable Src, writable Dst>
void gaussian_derivative(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& sigma,
                         const per_axis<double, Src::rank()>& order,
                         const derivative_options& options = {}) {
  detail::gaussian_derivative(detail::begin_filter("gaussian_derivative", src, dst), sigma.values(),
                              order.values(), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gaussian_derivative(const Src& src, const per_axis<double, Src::rank()>& sigma,
                                       const per_axis<double, Src::rank()>& order,
                                       const derivative_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("gaussian_derivative", src);
  clespan::gaussian_derivative(src, dst, sigma, order, options);
  return dst;
}

}  // namespace clespan
