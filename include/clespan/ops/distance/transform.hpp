#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <clespan/ops/distance/nearest.hpp>

namespace clespan {

/// How distances are measured.
struct distance_options {
  voxel_spacing spacing{};  ///< Distances are in its unit.
};

namespace detail {

template <class Array>
constexpr void require_positions() {
  static_assert(std::same_as<pixel_of<Array>, std::int64_t>,
                "clespan: the positions of the nearest zeros are std::int64_t");
}

void require_second_output(const operation& op, const array_ref& dst, const array_ref& nearest);

/// Whether `To` has a value of its own for each label of type `From`.
template <class From, class To>
inline constexpr bool holds_every_label =
    std::is_integral_v<From> && (std::is_signed_v<To> || !std::is_signed_v<From>) &&
    std::numeric_limits<To>::digits >= std::numeric_limits<From>::digits;
template <class T>
inline constexpr bool holds_every_label<T, T> = true;

void expand_by(const operation& op, const array_ref& labels, const array_ref& dst, double distance,
               const voxel_spacing& spacing);

}  // namespace detail

/// The exact Euclidean distance from each pixel to the nearest zero of `src`; infinity if it has
/// none. What lies outside the array does not count as zero.
/// Throws shape_error if the shapes differ, and argument_error for a wrong spacing.
template <readable Src, writable Dst>
void distance_transform(const Src& src, Dst&& dst, const distance_options& options = {}) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("distance_transform", out);
  detail::find_nearest(op, detail::matching_input(op, src, dst), options.spacing,
                       {.distances = &out});
}

/// As above, and fills `nearest` as nearest_zero() does. The outputs must be separate arrays.
template <readable Src, writable Dst, writable Nearest>
void distance_transform(const Src& src, Dst&& dst, Nearest&& nearest,
                        const distance_options& options = {}) {
  detail::require_spatial<Src>();
  detail::require_same_rank<Src, Nearest>();
  detail::require_positions<Nearest>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::array_ref& positions = detail::ref_of(nearest);
  const detail::operation op("distance_transform", out);
  const detail::array_ref in = detail::matching_input(op, src, dst);
  detail::require_second_output(op, out, positions);
  detail::find_nearest(op, in, options.spacing, {.distances = &out, .positions = &positions});
}

/// As above, into a new float array.
template <readable Src>
[[nodiscard]] auto distance_transform(const Src& src, const distance_options& options = {}) {
  auto dst = detail::create_result<float>("distance_transform", src);
  clespan::distance_transform(src, dst, options);
  return dst;
}

/// The position of each pixel's nearest zero, counted in row-major order; -1 if `src` has none.
/// Of several that are equally near, it is the first. Throws as distance_transform() does.
template <readable Src, writable Dst>
void nearest_zero(const Src& src, Dst&& dst, const distance_options& options = {}) {
  detail::require_spatial<Src>();
  detail::require_positions<Dst>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("nearest_zero", out);
  detail::find_nearest(op, detail::matching_input(op, src, dst), options.spacing,
                       {.positions = &out});
}

/// As above, into a new int64 array.
template <readable Src>
[[nodiscard]] auto nearest_zero(const Src& src, const distance_options& options = {}) {
  auto dst = detail::create_result<std::int64_t>("nearest_zero", src);
  clespan::nearest_zero(src, dst, options);
  return dst;
}

/// Gives each background pixel the label of the nearest labelled pixel, if that is no further away
/// than `distance`, which may be infinite. Of several that are equally near, the first in row-major
/// order counts. Throws as distance_transform() does, and for a negative distance or NaN.
template <readable Src, writable Dst>
void expand_labels(const Src& src, Dst&& dst, double distance,
                   const distance_options& options = {}) {
  detail::require_spatial<Src>();
  static_assert(detail::holds_every_label<detail::pixel_of<Src>, detail::pixel_of<Dst>>,
                "clespan: the output's pixel type must hold every value of the labels' type");
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("expand_labels", out);
  detail::expand_by(op, detail::matching_input(op, src, dst), out, distance, options.spacing);
}

/// As above, into new labels of the same type.
template <readable Src>
[[nodiscard]] auto expand_labels(const Src& src, double distance,
                                 const distance_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("expand_labels", src);
  clespan::expand_labels(src, dst, distance, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/distance/impl/transform.ipp>
#endif
