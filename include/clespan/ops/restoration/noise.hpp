#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
double estimate_sigma(call& call);
}  // namespace detail

/// The standard deviation of white Gaussian noise in an image, from the median of its finest
/// wavelet coefficients, as in scikit-image. Flat areas and NaN are left out; with nothing else it
/// is 0. Throws shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] double estimate_sigma(const Src& src) {
  return detail::run_for_answer("estimate_sigma", detail::estimate_sigma, detail::spatial(src));
}
CLESPAN_EXPLAIN_MISTAKES(estimate_sigma);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/noise.ipp>
#endif
