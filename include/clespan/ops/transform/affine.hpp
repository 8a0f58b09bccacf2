#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include <clespan/engines/resample.hpp>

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
};

/// The options of rotate(), scale() and rigid_transform().
struct transform_options {
  clespan::interpolation interpolation = clespan::interpolation::nearest;  ///< Between pixels.
  bool centered = true;  ///< Whether the middle of the array stays in place, or its first corner.
  bool resize = false;   ///< Fits the result around the transformed source.
};

/// The options of translate().
struct translate_options {
  clespan::interpolation interpolation = clespan::interpolation::nearest;  ///< Between pixels.
};

namespace detail {

affine_map affine_map_of(std::span<const double> matrix, std::size_t rank);

template <std::size_t Rank>
sampling affine_sampling(const dims& extents, const affine_matrix<Rank>& matrix,
                         const affine_options<Rank>& options) {
  sampling plan = sampling_of("affine_transform", extents, affine_map_of(matrix, Rank),
                              options.interpolation, options.resize);
  if (options.size) plan.result = dims_of(*options.size);
  return plan;
}

sampling rigid_sampling(std::string_view name, const dims& extents, const vector3& angles,
                        std::span<const double> shift, const transform_options& options);

template <std::size_t Rank>
vector3 angles_of(const rotation_angles<Rank>& angles) {
  static_assert(Rank == 2 || Rank == 3, "clespan: a rotation takes an array of rank 2 or 3");
  return vector3{angles};
}

sampling scale_sampling(const dims& extents, std::span<const double> factor,
                        const transform_options& options);

sampling translate_sampling(const dims& extents, std::span<const double> shift,
                            const translate_options& options);

}  // namespace detail

/// Moves the point p of `src` to `matrix` p, where pixel i covers [i, i + 1). Outside `src` is 0.
/// An integer `dst` is rounded once and saturates. Throws argument_error if the matrix is singular,
/// not affine or not finite, and shape_error.
template <readable Src, writable Dst>
void affine_transform(const Src& src, Dst&& dst, const affine_matrix<Src::rank()>& matrix,
                      const affine_options<Src::rank()>& options = {}) {
  detail::resample_into(src, dst,
                        detail::affine_sampling(detail::spatial_extents(src), matrix, options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto affine_transform(const Src& src, const affine_matrix<Src::rank()>& matrix,
                                    const affine_options<Src::rank()>& options = {}) {
  return detail::resampled<T>(
      src, detail::affine_sampling(detail::spatial_extents(src), matrix, options));
}

/// Moves the content by `translation` pixels toward higher indices, as affine_transform() does.
template <readable Src, writable Dst>
void translate(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& translation,
               const translate_options& options = {}) {
  detail::resample_into(
      src, dst,
      detail::translate_sampling(detail::spatial_extents(src), translation.values(), options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto translate(const Src& src, const per_axis<double, Src::rank()>& translation,
                             const translate_options& options = {}) {
  return detail::resampled<T>(
      src, detail::translate_sampling(detail::spatial_extents(src), translation.values(), options));
}

/// Magnifies by `factor`, as affine_transform() does. Shrinking does not smooth first; a negative
/// factor mirrors, and 0 throws argument_error.
template <readable Src, writable Dst>
void scale(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& factor,
           const transform_options& options = {}) {
  detail::resample_into(
      src, dst, detail::scale_sampling(detail::spatial_extents(src), factor.values(), options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto scale(const Src& src, const per_axis<double, Src::rank()>& factor,
                         const transform_options& options = {}) {
  return detail::resampled<T>(
      src, detail::scale_sampling(detail::spatial_extents(src), factor.values(), options));
}

/// Turns about x, then y, then z, as affine_transform() does. A positive angle about z, or in a
/// plane, turns x toward y: clockwise, where y points down.
template <readable Src, writable Dst>
void rotate(const Src& src, Dst&& dst, const rotation_angles<Src::rank()>& angles,
            const transform_options& options = {}) {
  detail::resample_into(
      src, dst,
      detail::rigid_sampling("rotate", detail::spatial_extents(src),
                             detail::angles_of<Src::rank()>(angles), {}, options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto rotate(const Src& src, const rotation_angles<Src::rank()>& angles,
                          const transform_options& options = {}) {
  return detail::resampled<T>(
      src, detail::rigid_sampling("rotate", detail::spatial_extents(src),
                                  detail::angles_of<Src::rank()>(angles), {}, options));
}

/// rotate() and then translate(), with one resampling.
template <readable Src, writable Dst>
void rigid_transform(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& translation,
                     const rotation_angles<Src::rank()>& angles,
                     const transform_options& options = {}) {
  detail::resample_into(src, dst,
                        detail::rigid_sampling("rigid_transform", detail::spatial_extents(src),
                                               detail::angles_of<Src::rank()>(angles),
                                               translation.values(), options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto rigid_transform(const Src& src, const per_axis<double, Src::rank()>& translation,
                                   const rotation_angles<Src::rank()>& angles,
                                   const transform_options& options = {}) {
  return detail::resampled<T>(
      src, detail::rigid_sampling("rigid_transform", detail::spatial_extents(src),
                                  detail::angles_of<Src::rank()>(angles), translation.values(),
                                  options));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/affine.ipp>
#endif
