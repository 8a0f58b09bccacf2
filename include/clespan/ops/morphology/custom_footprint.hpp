#pragma once

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void morphology_by_array(call& user, morphology what, const term& footprint,
                         const filter_options& options);
}  // namespace detail

/// The least of the pixel and those under the nonzero elements of `footprint`, whose element at
/// extent / 2 lies on the pixel. The result has the input's type, and NaN is skipped. Throws
/// shape_error if the footprint is empty, and argument_error if it has more than 2^22 pixels.
CLESPAN_OPERATION(erosion, (const Src& src, const readable_or_frames auto& footprint),
                  (const filter_options& options = {}), batched<pixel_of<Src>>,
                  detail::morphology_by_array, spatial(src), morphology::erode,
                  of_rank_of<Src>(footprint), options);

/// The greatest of the pixels that erosion() looks at; the footprint is not mirrored.
CLESPAN_OPERATION(dilation, (const Src& src, const readable_or_frames auto& footprint),
                  (const filter_options& options = {}), batched<pixel_of<Src>>,
                  detail::morphology_by_array, spatial(src), morphology::dilate,
                  of_rank_of<Src>(footprint), options);

/// erosion(), then dilation() with the footprint mirrored.
CLESPAN_OPERATION(opening, (const Src& src, const readable_or_frames auto& footprint),
                  (const filter_options& options = {}), batched<pixel_of<Src>>,
                  detail::morphology_by_array, spatial(src), morphology::open,
                  of_rank_of<Src>(footprint), options);

/// dilation(), then erosion() with the footprint mirrored.
CLESPAN_OPERATION(closing, (const Src& src, const readable_or_frames auto& footprint),
                  (const filter_options& options = {}), batched<pixel_of<Src>>,
                  detail::morphology_by_array, spatial(src), morphology::close,
                  of_rank_of<Src>(footprint), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/custom_footprint.ipp>
#endif
