#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of median().
using median_options = filter_options;

namespace detail {
void median(const filter_call& call, axis_values radius, connectivity shape,
            const filter_options& options);
void percentile_filter(const filter_call& call, double percentile, axis_values radius,
                       connectivity shape, const filter_options& options);
void rank_filter(const filter_call& call, std::int64_t rank, axis_values radius, connectivity shape,
                 const filter_options& options);
void mode(const filter_call& call, axis_values radius, connectivity shape);
}  // namespace detail

/// The middle pixel, by value, of a box or ellipsoid that reaches floor(radius) pixels to each
/// side, in the input's type. NaN counts as greater than any number; with `skip_nan`, an even
/// number of pixels gives the mean of the middle two. Throws argument_error for a negative or NaN
/// radius or a footprint of more than 2^22 pixels.
CLESPAN_OPERATION(median, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const median_options& options = {}),
                  batched<pixel_of<Src>>, detail::median, src, radius, footprint, options);

/// The pixel of rank floor(n * percentile / 100) among the n of a footprint as in median(), and at
/// 100 the greatest. A negative percentile counts down from 100. Throws argument_error beyond that.
CLESPAN_OPERATION(percentile_filter, (const Src& src),
                  (double percentile, const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::percentile_filter, src, percentile, radius,
                  footprint, options);

/// The pixel of a rank in a footprint as in median(): 0 is the least, and -1 the greatest. Throws
/// argument_error if the footprint has no such rank.
CLESPAN_OPERATION(rank_filter, (const Src& src),
                  (whole<std::int64_t> rank, const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::rank_filter, src, rank, radius, footprint,
                  options);

/// The most frequent value in a footprint as in median(); of several, the least. Only pixels inside
/// the image count. The time grows with the number of distinct values in the footprint.
CLESPAN_OPERATION(mode, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box),
                  batched<pixel_of<Src>>, detail::mode, src, radius, footprint);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/rank.ipp>
#endif
