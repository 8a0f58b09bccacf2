#pragma once

#include <cstdint>
#include <span>

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of resize() and rescale().
struct resize_options {
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
  clespan::border border = clespan::border::mirror;  ///< What lies outside the source.
  double constant = 0;                               ///< The value outside for border::constant.
  /// First blurs each axis that shrinks by a factor f with a sigma of (f - 1) / 2, unless the
  /// interpolation is nearest.
  bool antialias = true;
};

namespace detail {
void stretch_to(call& call, const dims& size, const resize_options& options);
void rescale(call& call, axis_values scale, const resize_options& options);
void downscale_local_mean(call& call, std::span<const std::int64_t> factors);
}  // namespace detail

/// Stretches `src` to another shape, so that the outer edges of its pixels stay at the edges. A new
/// array has the pixel type of `src`, or `T` if that is given. Throws shape_error if only `src` has
/// no pixels.
CLESPAN_FORMS(resize, (class T = void, readable_or_frames Src), (const Src& src),
              (const shape<Src::rank()>& size, const resize_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::stretch_to, spatial(src), dims_of(size),
              options);
CLESPAN_EXPLAIN_MISTAKES(resize);

/// resize() to `scale` times the extents, rounded with halves to even, and at least 1. Throws
/// argument_error unless `scale` is positive.
CLESPAN_FORMS(rescale, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& scale, const resize_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::rescale, spatial(src), scale, options);
CLESPAN_EXPLAIN_MISTAKES(rescale);

/// The mean of each block of `factors` pixels. A block that the edge cuts short gives the mean of
/// the pixels that it has. A new array is real, or has the type `T` if that is given. Throws
/// argument_error unless the factors are positive.
CLESPAN_FORMS(downscale_local_mean, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<std::int64_t, Src::rank()>& factors),
              returns<chosen_or<T, real_for<Src>>>, detail::downscale_local_mean, spatial(src),
              factors);
CLESPAN_EXPLAIN_MISTAKES(downscale_local_mean);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/resize.ipp>
#endif
