#pragma once

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void local_filter(const filter_call& call, local_statistic statistic, axis_values radius,
                  connectivity shape, const filter_options& options);
}  // namespace detail

/// The least pixel in a box or ellipsoid that reaches floor(radius) pixels to each side, in the
/// input's type. NaN is skipped. Throws argument_error for a negative or NaN radius.
CLESPAN_OPERATION(minimum_filter, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::local_filter, src, local_statistic::minimum,
                  radius, footprint, options);

/// The greatest pixel in a footprint, by the same rules as minimum_filter().
CLESPAN_OPERATION(maximum_filter, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::local_filter, src, local_statistic::maximum,
                  radius, footprint, options);

/// The mean of a footprint as in minimum_filter(). The result is real; an integer `dst` is rounded
/// once, at the end.
CLESPAN_OPERATION(mean_filter, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::local_filter, src, local_statistic::mean, radius,
                  footprint, options);

/// The mean squared distance from the mean, over a footprint as in minimum_filter(). The result is
/// real. An offset common to the pixels costs no precision.
CLESPAN_OPERATION(variance_filter, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::local_filter, src, local_statistic::variance,
                  radius, footprint, options);

/// The square root of variance_filter().
CLESPAN_OPERATION(standard_deviation, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::local_filter, src, local_statistic::deviation,
                  radius, footprint, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/local_statistics.ipp>
#endif
