#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void gaussian_derivative(const filter_call& call, axis_values sigma, axis_values order,
                         const derivative_options& options);
/// The length of the first derivatives, or the sum of the second.
void combine_derivatives(const filter_call& call, int order, axis_values sigma,
                         const derivative_options& options);
void gaussian_filter1d(const filter_call& call, double sigma, std::int64_t axis, std::int64_t order,
                       const derivative_options& options);
}  // namespace detail

/// Convolves each axis with a Gaussian's derivative of that axis's `order`: 0, 1 or 2. The result
/// is real, in intensity per pixel: a ramp gives its slope and a parabola its curvature. An axis
/// with sigma 0 is left alone. Throws as gaussian_blur() does, and argument_error for another
/// order.
CLESPAN_OPERATION(gaussian_derivative, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma,
                   const per_axis<double, Src::rank()>& order,
                   const derivative_options& options = {}),
                  returns<real_for<Src>>, detail::gaussian_derivative, src, sigma, order, options);

/// The sum of the second gaussian_derivative()s along the axes whose sigma is above 0. A peak is
/// negative, as in scipy. The result is real. Throws as gaussian_blur() does.
CLESPAN_OPERATION(gaussian_laplace, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma,
                   const derivative_options& options = {}),
                  batched<real_for<Src>>, detail::combine_derivatives, src, 2, sigma, options);

/// The length of the first gaussian_derivative()s along the axes whose sigma is above 0. The result
/// is real. Throws as gaussian_blur() does.
CLESPAN_OPERATION(gaussian_gradient_magnitude, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma,
                   const derivative_options& options = {}),
                  batched<real_for<Src>>, detail::combine_derivatives, src, 1, sigma, options);

/// Convolves one axis with a Gaussian's derivative of an `order` from 0 to 4, in the units of
/// gaussian_derivative(). A negative axis counts from the end. The result is real. Throws
/// argument_error for a bad axis, sigma or order.
CLESPAN_OPERATION(gaussian_filter1d, (const Src& src),
                  (double sigma, whole<std::int64_t> axis, whole<std::int64_t> order,
                   const derivative_options& options = {}),
                  batched<real_for<Src>>, detail::gaussian_filter1d, src, sigma, axis, order,
                  options);

/// As above, of order 0: a blur.
CLESPAN_FORMS(gaussian_filter1d, (readable_or_frames Src), (const Src& src),
              (double sigma, whole<std::int64_t> axis, const derivative_options& options = {}),
              batched<real_for<Src>>, detail::gaussian_filter1d, src, sigma, axis, std::int64_t{0},
              options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/gaussian_derivative.ipp>
#endif
