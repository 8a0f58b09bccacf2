#pragma once

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of map_coordinates() and warp().
struct warp_options {
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
  clespan::border border = clespan::border::constant;  ///< What lies outside the source.
  /// The value outside for border::constant, and under any border at a position that is not finite.
  double constant = 0;
  bool ends_at_centers = false;  ///< As in affine_options.
  bool prefilter = true;         ///< False if the source is the result of spline_filter().
};

/// The options of spline_filter().
struct spline_options {
  clespan::interpolation interpolation = clespan::interpolation::cubic;  ///< The spline.
  clespan::border border = clespan::border::mirror;  ///< What lies outside the source.
  double constant = 0;                               ///< The value outside for border::constant.
};

namespace detail {

void map_coordinates(call& call, const term& coordinates, const warp_options& options);
void warp(call& call, const term& field, const warp_options& options);
void spline_filter(call& call, const spline_options& options);

template <class Coordinates>
const Coordinates& as_coordinates(const Coordinates& coordinates) {
  static_assert(Coordinates::rank() >= 2,
                "clespan: coordinates have the shape (axes of src, extents of the result...)");
  return coordinates;
}

template <class Src, class Field>
const Field& as_field_of(const Field& field) {
  static_assert(Field::rank() == Src::rank() + 1,
                "clespan: a field has the shape (axes of src, extents of src...)");
  return field;
}

}  // namespace detail

/// The values of `src` at the positions `coordinates[:, p]`, where pixel centres lie at whole
/// numbers. The result has the shape of `coordinates` without its first axis, and the pixel type of
/// `src`, or `T` if that is given. Throws shape_error unless that axis has an entry for each axis
/// of `src`.
CLESPAN_FORMS(map_coordinates,
              (class T = void, readable_or_frames Src, readable_or_frames Coordinates),
              (const Src& src, const Coordinates& coordinates), (const warp_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>, Coordinates::rank() - 1>,
              detail::map_coordinates, spatial(src), as_coordinates(coordinates), options);
CLESPAN_EXPLAIN_MISTAKES(map_coordinates);

/// Gives each pixel p the value of `src` at p + `field[:, p]`, as map_coordinates() does. The
/// optical flow from a reference to `src` thus moves `src` onto the reference. Throws shape_error
/// unless `field` has an array of the shape of `src` for each axis.
CLESPAN_FORMS(warp, (class T = void, readable_or_frames Src, readable_or_frames Field),
              (const Src& src, const Field& field), (const warp_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::warp, spatial(src),
              as_field_of<Src>(field), options);
CLESPAN_EXPLAIN_MISTAKES(warp);

/// The coefficients of the B-spline that goes through the pixels and their border.
CLESPAN_OPERATION(spline_filter, (const Src& src), (const spline_options& options = {}),
                  returns<real_for<Src>>, detail::spline_filter, spatial(src), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/warp.ipp>
#endif
