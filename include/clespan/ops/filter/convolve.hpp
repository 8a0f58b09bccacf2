#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/filter/origin.hpp>

namespace clespan {

namespace detail {
void weigh_by_kernel(call& user, const term& kernel, weighing way, axis_pixels origin,
                     const filter_options& options);
void local_cross_correlation(call& user, const term& kernel, const filter_options& options);
}  // namespace detail

/// The sum over k of `kernel[k] * src[p + c - k]`, where c is half the kernel's extents, rounded
/// down: an impulse becomes the kernel. The result is real, but integers give an integer `dst`
/// exactly. Throws shape_error if the kernel is empty, and argument_error if it has more than 2^22
/// pixels.
CLESPAN_OPERATION(convolve, (const Src& src, const readable_or_frames auto& kernel),
                  (const filter_options& options = {}), batched<real_for<Src>>,
                  detail::weigh_by_kernel, spatial(src), of_rank_of<Src>(kernel),
                  weighing::convolution, pixels_per_axis<Src>(0), options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the kernel.
CLESPAN_FORMS(convolve, (readable_or_frames Src),
              (const Src& src, const readable_or_frames auto& kernel),
              (const pixels_per_axis<Src>& origin, const filter_options& options = {}),
              batched<real_for<Src>>, detail::weigh_by_kernel, spatial(src),
              of_rank_of<Src>(kernel), weighing::convolution, origin, options);

/// The sum over k of `kernel[k] * src[p - c + k]`, and otherwise as convolve().
CLESPAN_OPERATION(correlate, (const Src& src, const readable_or_frames auto& kernel),
                  (const filter_options& options = {}), batched<real_for<Src>>,
                  detail::weigh_by_kernel, spatial(src), of_rank_of<Src>(kernel),
                  weighing::correlation, pixels_per_axis<Src>(0), options);

/// As above, with `origin` added to c. Throws argument_error if c then lies outside the kernel.
CLESPAN_FORMS(correlate, (readable_or_frames Src),
              (const Src& src, const readable_or_frames auto& kernel),
              (const pixels_per_axis<Src>& origin, const filter_options& options = {}),
              batched<real_for<Src>>, detail::weigh_by_kernel, spatial(src),
              of_rank_of<Src>(kernel), weighing::correlation, origin, options);

/// `sum(a * b) / sqrt(sum(a * a) * sum(b * b))`, where b is the kernel and a the pixels under it
/// when its centre lies on the pixel. Means are not removed, and where a or b is all zeros the
/// result is NaN. Throws as convolve() does.
CLESPAN_OPERATION(local_cross_correlation, (const Src& src, const readable_or_frames auto& kernel),
                  (const filter_options& options = {}), batched<real_for<Src>>,
                  detail::local_cross_correlation, spatial(src), of_rank_of<Src>(kernel), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/convolve.ipp>
#endif
