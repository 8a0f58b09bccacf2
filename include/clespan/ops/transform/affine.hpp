#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// A matrix by rows, which acts on the column (z, y, x, 1), or (y, x, 1) for rank 2.
template <std::size_t Rank>
using affine_matrix = std::array<double, (Rank + 1) * (Rank + 1)>;

/// In degrees: one angle for rank 2, and the angles about {z, y, x} for rank 3.
template <std::size_t Rank>
using rotation_angles = std::conditional_t<Rank == 3, std::array<double, 3>, double>;

/// The options of affine_transform().
template <std::size_t Rank>
struct affine_options {
  clespan::interpolation interpolation = clespan::interpolation::nearest;  ///< Between pixels.
  bool resize = false;                ///< Fits the result around the transformed source.
  std::optional<shape<Rank>> size{};  ///< The result's shape, in place of the source's or the fit.
  /// What lies outside the source. By default that is `constant`, but a transform that only changes
  /// the size of the pixels, and shows nothing but the source, takes `reflect`: edges do not fade.
  std::optional<clespan::border> border{};
  double constant = 0;  ///< The value outside for border::constant.
  bool antialias =
      true;  ///< Smooths the axes that shrink first, unless the interpolation is nearest.
  /// Ends the source at its outermost pixel centres, for border::constant and border::wrap, so that
  /// no value blends with what lies beyond. These are scipy's modes without `grid-`.
  bool ends_at_centers = false;
};

/// The options of rotate(), scale() and rigid_transform().
struct transform_options {
  clespan::interpolation interpolation = clespan::interpolation::nearest;  ///< Between pixels.
  bool centered = true;  ///< Whether the middle of the array stays in place, or its first corner.
  bool resize = false;   ///< Fits the result around the transformed source.
  std::optional<clespan::border> border{};  ///< As in affine_options.
  double constant = 0;                      ///< The value outside for border::constant.
  bool antialias = true;                    ///< As in affine_options.
  bool ends_at_centers = false;             ///< As in affine_options.
};

/// The options of translate().
struct translate_options {
  clespan::interpolation interpolation = clespan::interpolation::nearest;  ///< Between pixels.
  std::optional<clespan::border> border{};  ///< As in affine_options.
  double constant = 0;                      ///< The value outside for border::constant.
  bool ends_at_centers = false;             ///< As in affine_options.
};

namespace detail {

void affine_transform(call& call, std::span<const double> matrix, const dims& size,
                      const transform_options& options);
void translate(call& call, axis_values translation, const translate_options& options);
void scale(call& call, axis_values factor, const transform_options& options);
void rigid_transform(call& call, axis_values translation, const std::array<double, 3>& angles,
                     const transform_options& options);

inline transform_options as_transform(const translate_options& options) {
  return {options.interpolation,  false, false, options.border, options.constant, true,
          options.ends_at_centers};
}

template <std::size_t Rank>
transform_options without_size(const affine_options<Rank>& options) {
  return {options.interpolation,  false,
          options.resize,         options.border,
          options.constant,       options.antialias,
          options.ends_at_centers};
}

template <std::size_t Rank>
std::array<double, 3> angles_of(const rotation_angles<Rank>& angles) {
  static_assert(Rank == 2 || Rank == 3, "clespan: a rotation takes an array of rank 2 or 3");
  return std::array<double, 3>{angles};
}

}  // namespace detail

/// Moves the point p of `src` to `matrix` p, where pixel i covers [i, i + 1). A new array has the
/// pixel type of `src`, or `T` if that is given; an interpolated value is rounded once. Throws
/// argument_error if the matrix is singular, not affine or not finite.
CLESPAN_FORMS(affine_transform, (class T = void, readable_or_frames Src), (const Src& src),
              (const affine_matrix<Src::rank()>& matrix,
               const affine_options<Src::rank()>& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::affine_transform, spatial(src), matrix,
              options.size ? dims_of(*options.size) : dims(), without_size(options));
CLESPAN_EXPLAIN_MISTAKES(affine_transform);

/// Moves the content by `translation` pixels toward higher indices, as affine_transform() does.
CLESPAN_FORMS(translate, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& translation,
               const translate_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::translate, spatial(src), translation,
              options);
CLESPAN_EXPLAIN_MISTAKES(translate);

/// Magnifies by `factor`, as affine_transform() does. A negative factor mirrors, and 0 throws
/// argument_error.
CLESPAN_FORMS(scale, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& factor, const transform_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::scale, spatial(src), factor, options);
CLESPAN_EXPLAIN_MISTAKES(scale);

/// Turns about x, then y, then z, as affine_transform() does. A positive angle about z, or in a
/// plane, turns x toward y: clockwise, where y points down.
CLESPAN_FORMS(rotate, (class T = void, readable_or_frames Src), (const Src& src),
              (const rotation_angles<Src::rank()>& angles, const transform_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::rigid_transform, src, axis_values(),
              angles_of<Src::rank()>(angles), options);
CLESPAN_EXPLAIN_MISTAKES(rotate);

/// rotate() and then translate(), with one resampling.
CLESPAN_FORMS(rigid_transform, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& translation,
               const rotation_angles<Src::rank()>& angles, const transform_options& options = {}),
              returns<chosen_or<T, pixel_of<Src>>>, detail::rigid_transform, src, translation,
              angles_of<Src::rank()>(angles), options);
CLESPAN_EXPLAIN_MISTAKES(rigid_transform);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/affine.ipp>
#endif
