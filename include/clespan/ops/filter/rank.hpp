#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of median().
using median_options = filter_options;

namespace detail {
void median(const filter_call& call, axis_values radius, connectivity shape,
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
                  returns<pixel_of<Src>>, detail::median, src, radius, footprint, options);

/// The most frequent value in a footprint as in median(); of several, the least. Only pixels inside
/// the image count. The time grows with the number of distinct values in the footprint.
CLESPAN_OPERATION(mode, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box),
                  returns<pixel_of<Src>>, detail::mode, src, radius, footprint);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/rank.ipp>
#endif
