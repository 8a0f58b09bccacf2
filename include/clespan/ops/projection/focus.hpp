#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void focus_by_sobel(call& user, double sigma);
void focus_by_variance(call& user, axis_values radius, double sigma);
}  // namespace detail

/// At each (y, x), the pixel of the first plane in which the Sobel gradient, taken within the plane
/// and blurred there by `sigma`, is greatest. The border repeats the edge pixel. Throws shape_error
/// unless `dst` has the shape of a plane, and argument_error for a negative or NaN sigma.
CLESPAN_OPERATION(extended_depth_of_focus_sobel_projection, (const Src& src), (double sigma = 5),
                  returns<pixel_of<Src>, 2>, focus_by_sobel, as_stack(src), sigma);

/// As extended_depth_of_focus_sobel_projection(), by the variance within an ellipse of `radius`
/// (y, x).
CLESPAN_OPERATION(extended_depth_of_focus_variance_projection, (const Src& src),
                  (const per_axis<double, 2>& radius = 10, double sigma = 5),
                  returns<pixel_of<Src>, 2>, focus_by_variance, as_stack(src), radius, sigma);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/projection/impl/focus.ipp>
#endif
