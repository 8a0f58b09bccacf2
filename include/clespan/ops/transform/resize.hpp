#pragma once

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of resize().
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
}  // namespace detail

/// Stretches `src` to another shape, so that the outer edges of its pixels stay at the edges. A new
/// array has the pixel type of `src`, or `T` if that is given. Throws shape_error if only `src` has
/// no pixels.
CLESPAN_FORMS(resize, (class T = void, readable Src), (const Src& src),
              (const shape<Src::rank()>& size, const resize_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::stretch_to, spatial(src), dims_of(size),
              options);
CLESPAN_EXPLAIN_MISTAKES(resize);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/resize.ipp>
#endif
