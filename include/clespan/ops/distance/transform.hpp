#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// How distances are measured.
struct distance_options {
  voxel_spacing spacing{};  ///< Distances are in its unit.
};

namespace detail {

void distance_transform(call& call, const array_ref* nearest, const voxel_spacing& spacing);
void nearest_zero(call& call, const voxel_spacing& spacing);
void require_expansion(double distance);
void expand_labels(call& call, double distance, const voxel_spacing& spacing);

template <class Array>
const Array& as_positions(const Array& array) {
  static_assert(std::same_as<pixel_of<Array>, std::int64_t>,
                "clespan: the positions of the nearest zeros are std::int64_t");
  return array;
}

/// Whether `To` has a value of its own for each label of type `From`.
template <class From, class To>
inline constexpr bool holds_every_label =
    std::is_integral_v<From> && (std::is_signed_v<To> || !std::is_signed_v<From>) &&
    std::numeric_limits<To>::digits >= std::numeric_limits<From>::digits;
template <class T>
inline constexpr bool holds_every_label<T, T> = true;

}  // namespace detail

/// The exact Euclidean distance from each pixel to the nearest zero of `src`; infinity if it has
/// none. What lies outside the array does not count as zero. Throws shape_error if the shapes
/// differ, and argument_error for a wrong spacing, or one at which the distances overflow.
CLESPAN_OPERATION(distance_transform, (const Src& src), (const distance_options& options = {}),
                  returns<float>, detail::distance_transform, spatial(src), nullptr,
                  options.spacing);

/// As above, and fills `nearest` as nearest_zero() does. The outputs must be separate arrays.
template <readable Src, writable Dst, writable Nearest>
void distance_transform(const Src& src, Dst&& dst, Nearest&& nearest,
                        const distance_options& options = {}) {
  const detail::array_ref& positions =
      detail::ref_of(detail::as_positions(detail::of_rank_of<Src>(nearest)));
  detail::run_operation("distance_transform", dst, detail::returns<float>,
                        detail::distance_transform, detail::spatial(src), &positions,
                        options.spacing);
}

/// The position of each pixel's nearest zero, counted in row-major order; -1 if `src` has none.
/// Of several that are equally near, it is the first. Throws as distance_transform() does.
template <readable Src, writable Dst>
void nearest_zero(const Src& src, Dst&& dst, const distance_options& options = {}) {
  detail::run_operation("nearest_zero", detail::as_positions(dst), detail::returns<std::int64_t>,
                        detail::nearest_zero, detail::spatial(src), options.spacing);
}
/// As above, into a new int64 array.
template <readable Src>
[[nodiscard]] auto nearest_zero(const Src& src, const distance_options& options = {}) {
  return detail::run_operation("nearest_zero", detail::new_array(), detail::returns<std::int64_t>,
                               detail::nearest_zero, detail::spatial(src), options.spacing);
}
CLESPAN_EXPLAIN_MISTAKES(nearest_zero);

/// Gives each background pixel the label of the nearest labelled pixel, if that is no further away
/// than `distance`, which may be infinite. Of several that are equally near, the first in row-major
/// order counts. Throws as distance_transform() does, and for a negative distance or NaN.
template <readable Src, writable Dst>
void expand_labels(const Src& src, Dst&& dst, double distance,
                   const distance_options& options = {}) {
  static_assert(detail::holds_every_label<detail::pixel_of<Src>, detail::pixel_of<Dst>>,
                "clespan: the output's pixel type must hold every value of the labels' type");
  detail::run_operation("expand_labels", dst, detail::returns<detail::pixel_of<Src>>,
                        detail::expand_labels, detail::spatial(src), distance, options.spacing);
}
/// As above, into new labels of the same type.
template <readable Src>
[[nodiscard]] auto expand_labels(const Src& src, double distance,
                                 const distance_options& options = {}) {
  return detail::run_operation("expand_labels", detail::new_array(),
                               detail::returns<detail::pixel_of<Src>>, detail::expand_labels,
                               detail::spatial(src), distance, options.spacing);
}
CLESPAN_EXPLAIN_MISTAKES(expand_labels);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/distance/impl/transform.ipp>
#endif
