#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void gaussian_blur(const filter_call& call, axis_values sigma, const filter_options& options);
}  // namespace detail

/// Blurs with the weights exp(-k^2 / (2 sigma^2)) for |k| <= floor(4 sigma), scaled to sum to 1.
/// `sigma` is in pixels, for all axes or for each; 0 leaves an axis alone. The result is real; an
/// integer `dst` is rounded once, at the end. The options' `truncate` sets another radius. Throws
/// argument_error if that or sigma is negative or NaN.
CLESPAN_OPERATION(gaussian_blur, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::gaussian_blur, src, sigma, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/gaussian.ipp>
#endif
