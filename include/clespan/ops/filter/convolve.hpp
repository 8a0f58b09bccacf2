#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void convolve(call& user, const term& kernel, const filter_options& options);
void local_cross_correlation(call& user, const term& kernel, const filter_options& options);
}  // namespace detail

/// The sum over k of `kernel[k] * src[p + c - k]`, where c is half the kernel's extents, rounded
/// down: an impulse becomes the kernel. The result is real, but integers give an integer `dst`
/// exactly. Throws shape_error if the kernel is empty, and argument_error if it has more than 2^22
/// pixels.
CLESPAN_OPERATION(convolve, (const Src& src, const readable_or_frames auto& kernel),
                  (const filter_options& options = {}), batched<real_for<Src>>, detail::convolve,
                  spatial(src), of_rank_of<Src>(kernel), options);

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
