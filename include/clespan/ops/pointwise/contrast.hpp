#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void gamma_correction(call& user, double gamma);
void normalize(call& user, double low_percentile, double high_percentile);
}  // namespace detail

/// `dst = m * (src / m)^gamma`, where m is the greatest finite pixel; an `m` of 0 leaves `src` as
/// it is. Throws shape_error.
CLESPAN_OPERATION(gamma_correction, (const Src& src), (double gamma = 1), returns<real_for<Src>>,
                  detail::gamma_correction, src, gamma);

/// Maps the range between two percentiles to 0..1, and clips the rest. A percentile of 0 or less
/// stands for the least finite pixel if it is the low one, and else for the greatest. An empty
/// range gives 1 above it and else 0, and NaN stays. Throws shape_error, or argument_error for a
/// percentile above 100 or a pair in the wrong order.
CLESPAN_OPERATION(normalize, (const Src& src),
                  (double low_percentile = -1, double high_percentile = -1), returns<real_for<Src>>,
                  detail::normalize, src, low_percentile, high_percentile);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/contrast.ipp>
#endif
