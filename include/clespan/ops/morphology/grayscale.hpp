#pragma once

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void grayscale_morphology(const filter_call& call, morphology what, axis_values radius,
                          connectivity shape, const filter_options& options);
void hat(const filter_call& call, morphology what, axis_values radius, connectivity shape,
         const filter_options& options);
}  // namespace detail

/// The least pixel in a box or ellipsoid that reaches floor(radius) pixels to each side, as in
/// minimum_filter(). Throws argument_error for a negative or NaN radius.
CLESPAN_OPERATION(grayscale_erode, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::grayscale_morphology, src, morphology::erode,
                  radius, footprint, options);

/// The greatest pixel in a footprint as in grayscale_erode().
CLESPAN_OPERATION(grayscale_dilate, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::grayscale_morphology, src, morphology::dilate,
                  radius, footprint, options);

/// grayscale_erode(), then grayscale_dilate(): removes bright details smaller than the footprint.
CLESPAN_OPERATION(grayscale_opening, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::grayscale_morphology, src, morphology::open,
                  radius, footprint, options);

/// grayscale_dilate(), then grayscale_erode(): fills dark details smaller than the footprint.
CLESPAN_OPERATION(grayscale_closing, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<pixel_of<Src>>, detail::grayscale_morphology, src, morphology::close,
                  radius, footprint, options);

/// The image minus its grayscale_opening(): the bright details without their background. The result
/// is real.
CLESPAN_OPERATION(top_hat, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::hat, src, morphology::open, radius, footprint,
                  options);

/// The grayscale_closing() minus the image: the depth of the dark details. The result is real.
CLESPAN_OPERATION(bottom_hat, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::hat, src, morphology::close, radius, footprint,
                  options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/grayscale.ipp>
#endif
