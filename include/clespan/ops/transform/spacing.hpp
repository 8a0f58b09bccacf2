#pragma once

#include <cstddef>
#include <optional>

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of make_isotropic().
struct isotropic_options {
  std::optional<double> target_spacing{};  ///< By default, the finest of the current spacings.
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
  clespan::border border = clespan::border::reflect;  ///< What lies outside the source.
  double constant = 0;                                ///< The value outside for border::constant.
  bool antialias =
      true;  ///< Smooths the axes that shrink first, unless the interpolation is nearest.
};

/// The options of make_anisotropic().
struct anisotropic_options {
  std::optional<double> current_spacing{};  ///< By default, the finest of the target spacings.
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
  clespan::border border = clespan::border::reflect;  ///< What lies outside the source.
  double constant = 0;                                ///< The value outside for border::constant.
  bool antialias =
      true;  ///< Smooths the axes that shrink first, unless the interpolation is nearest.
};

/// The options of deskew_x() and deskew_y().
struct deskew_options {
  per_axis<double, 3> voxel_size = 1;  ///< The step of the stage, then a camera pixel's y and x.
  double scale_factor = 1;             ///< Magnifies the result.
  double constant = 0;                 ///< The value where no plane was taken.
};

namespace detail {

void make_isotropic(call& call, axis_values current_spacing, const isotropic_options& options);
void make_anisotropic(call& call, axis_values target_spacing, const anisotropic_options& options);
/// The stage moves along `axis` of the result, and the same axis of the source is oblique to it.
void deskew(call& call, std::size_t axis, double angle, const deskew_options& options);

}  // namespace detail

/// Resamples pixels of `current_spacing` to one spacing on all axes. An extent becomes
/// round(extent * current / target). A new array has the pixel type of `src`, or `T` if that is
/// given. Throws argument_error unless spacings are positive.
CLESPAN_FORMS(make_isotropic, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& current_spacing,
               const isotropic_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::make_isotropic, spatial(src),
              current_spacing, options);
CLESPAN_EXPLAIN_MISTAKES(make_isotropic);

/// The reverse of make_isotropic(): resamples pixels of one spacing to `target_spacing`.
CLESPAN_FORMS(make_anisotropic, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& target_spacing,
               const anisotropic_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::make_anisotropic, spatial(src),
              target_spacing, options);
CLESPAN_EXPLAIN_MISTAKES(make_anisotropic);

/// Turns the planes of an oblique light sheet, whose y axis is at `angle` degrees to the stage,
/// into planes parallel to the stage. Each value is linear between the nearest points of the two
/// nearest planes, and the constant where one is missing. Throws argument_error unless
/// 0 < angle < 90.
CLESPAN_FORMS(deskew_y, (class T = void, readable_or_frames Src), (const Src& src),
              (double angle = 30, const deskew_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::deskew, as_stack(src), std::size_t{1},
              angle, options);
CLESPAN_EXPLAIN_MISTAKES(deskew_y);

/// As deskew_y(), for planes whose x axis is the oblique one.
CLESPAN_FORMS(deskew_x, (class T = void, readable_or_frames Src), (const Src& src),
              (double angle = 30, const deskew_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::deskew, as_stack(src), std::size_t{2},
              angle, options);
CLESPAN_EXPLAIN_MISTAKES(deskew_x);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/spacing.ipp>
#endif
