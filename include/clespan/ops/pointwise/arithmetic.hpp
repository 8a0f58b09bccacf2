#pragma once

/// \file
/// Named arithmetic. Each operation writes `dst`, or without one returns a new array of float, or
/// of double for double pixels. An integer `dst` gets the result rounded to nearest (ties to even)
/// and saturated. All throw shape_error if the shapes differ.

#include <cstddef>

#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

term make_offset(const pointwise_call& call);

}  // namespace detail

/// `dst = src + scalar`. From an integer `src` into an integer `dst` that is exact at any
/// magnitude, even for a fraction.
template <readable Src, writable Dst>
void add_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 1) {
  detail::pointwise<void>({"add_image_and_scalar", detail::make_offset}, src, {scalar}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto add_image_and_scalar(const Src& src, const detail::scalar& scalar = 1) {
  auto dst = detail::create_result<detail::real_for<Src>>("add_image_and_scalar", src);
  clespan::add_image_and_scalar(src, dst, scalar);
  return dst;
}

/// `dst = scalar - src`.
template <readable Src, writable Dst>
void subtract_image_from_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::arithmetic("subtract_image_from_scalar", "b - a",
                                             "exact_difference(EXACT(b), EXACT(a))"),
                          src, {scalar}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto subtract_image_from_scalar(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<detail::real_for<Src>>("subtract_image_from_scalar", src);
  clespan::subtract_image_from_scalar(src, dst, scalar);
  return dst;
}

/// `dst = src * scalar`.
template <readable Src, writable Dst>
void multiply_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(
      detail::arithmetic("multiply_image_and_scalar", "a * b", "exact_product(EXACT(a), EXACT(b))"),
      src, {scalar}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto multiply_image_and_scalar(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<detail::real_for<Src>>("multiply_image_and_scalar", src);
  clespan::multiply_image_and_scalar(src, dst, scalar);
  return dst;
}

/// `dst = scalar / src`.
template <readable Src, writable Dst>
void divide_scalar_by_image(const Src& src, Dst&& dst, const detail::scalar& scalar = 0) {
  detail::pointwise<void>(detail::arithmetic("divide_scalar_by_image", "b / a"), src, {scalar},
                          dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto divide_scalar_by_image(const Src& src, const detail::scalar& scalar = 0) {
  auto dst = detail::create_result<detail::real_for<Src>>("divide_scalar_by_image", src);
  clespan::divide_scalar_by_image(src, dst, scalar);
  return dst;
}

/// `dst = src` to the power `scalar`.
template <readable Src, writable Dst>
void power(const Src& src, Dst&& dst, const detail::scalar& scalar = 1) {
  detail::pointwise<void>(detail::arithmetic("power", "pow(a, b)"), src, {scalar}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto power(const Src& src, const detail::scalar& scalar = 1) {
  auto dst = detail::create_result<detail::real_for<Src>>("power", src);
  clespan::power(src, dst, scalar);
  return dst;
}

/// `src0 + src1`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto add_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("add_images", "a + b", "exact_sum(EXACT(a), EXACT(b))"), src0, src1,
      dst...);
}

/// `src0 - src1`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto subtract_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("subtract_images", "a - b", "exact_difference(EXACT(a), EXACT(b))"), src0,
      src1, dst...);
}

/// `src0 / src1`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto divide_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("divide_images", "a / b"), src0, src1, dst...);
}

/// The remainder of `src0 / src1`, with the sign of `src0`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto modulo_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("modulo_images", "fmod(a, b)", "exact_remainder(EXACT(a), EXACT(b))"),
      src0, src1, dst...);
}

/// `src0` to the power `src1`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto power_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("power_images", "pow(a, b)"), src0, src1, dst...);
}

/// `|src0 - src1|`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto absolute_difference(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("absolute_difference", "fabs(a - b)",
                         "exact_size(exact_difference(EXACT(a), EXACT(b)))"),
      src0, src1, dst...);
}

/// `(src0 - src1)^2`.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto squared_difference(const Src0& src0, const Src1& src1, Dst&&... dst) {
  return detail::pairwise<detail::real_for<Src0, Src1>>(
      detail::arithmetic("squared_difference", "(a - b) * (a - b)",
                         "exact_square(exact_difference(EXACT(a), EXACT(b)))"),
      src0, src1, dst...);
}

/// `src0 * src1`. A `src1` with fewer axes, or with axes of extent 1, is repeated along them.
template <readable Src0, readable Src1, writable... Dst>
[[nodiscard]] auto multiply_images(const Src0& src0, const Src1& src1, Dst&&... dst) {
  static_assert(Src1::rank() <= Src0::rank(), "clespan: the array with more axes comes first");
  auto how = detail::arithmetic("multiply_images", "a * b", "exact_product(EXACT(a), EXACT(b))");
  how.broadcasts = true;
  return detail::pointwise<detail::real_for<Src0, Src1>>(how, src0, {detail::term_of(src1)},
                                                         dst...);
}

/// `dst = src * factor1 + other * factor2`.
template <readable Src, readable Other, writable Dst>
void add_images_weighted(const Src& src, const Other& other, Dst&& dst,
                         const detail::scalar& factor1 = 1, const detail::scalar& factor2 = 1) {
  detail::require_same_rank<Src, Other>();
  detail::pointwise<void>(
      detail::arithmetic(
          "add_images_weighted", "a * c + b * d",
          "exact_sum(exact_product(EXACT(a), EXACT(c)), exact_product(EXACT(b), EXACT(d)))"),
      src, {detail::term_of(other), factor1, factor2}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src, readable Other>
[[nodiscard]] auto add_images_weighted(const Src& src, const Other& other,
                                       const detail::scalar& factor1 = 1,
                                       const detail::scalar& factor2 = 1) {
  auto dst = detail::create_result<detail::real_for<Src, Other>>("add_images_weighted", src);
  clespan::add_images_weighted(src, other, dst, factor1, factor2);
  return dst;
}

/// `dst = src` times each pixel's index on `axis`, which is 0 for the slowest and by default x.
template <readable Src, writable Dst>
void multiply_image_and_position(const Src& src, Dst&& dst, std::size_t axis = Src::rank() - 1) {
  if (axis >= Src::rank()) {
    detail::fail<shape_error>(
        {"multiply_image_and_position: an array of rank ", Src::rank(), " has no axis ", axis});
  }
  detail::pointwise<void>(detail::arithmetic("multiply_image_and_position", "a * b",
                                             "exact_product(EXACT(a), EXACT(b))"),
                          src, {detail::coordinate_term(Src::rank() - 1 - axis)}, dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto multiply_image_and_position(const Src& src, std::size_t axis = Src::rank() - 1) {
  auto dst = detail::create_result<detail::real_for<Src>>("multiply_image_and_position", src);
  clespan::multiply_image_and_position(src, dst, axis);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/arithmetic.ipp>
#endif
