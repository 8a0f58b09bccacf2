#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void gaussian_derivative(const filter_call& call, axis_values sigma, axis_values order,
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

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/gaussian_derivative.ipp>
#endif
