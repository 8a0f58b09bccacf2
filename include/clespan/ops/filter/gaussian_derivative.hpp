#pragma once

#include <cstdint>
#include <span>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/stencil.hpp>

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

axis_weights derivative_weights(double sigma, int order, derivative_scale scale);

void gaussian_derivative(const filter_call& call, std::span<const double> sigmas,
                         std::span<const double> orders, const derivative_options& options);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/gaussian_derivative.ipp>
#endif
