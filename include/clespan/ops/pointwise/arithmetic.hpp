#pragma once

/// \file
/// Named arithmetic. Each operation writes `dst`, or without one returns a new array of float, or
/// of double for double pixels. An integer `dst` gets the result rounded to nearest (ties to even)
/// and saturated. All throw shape_error if the shapes differ.

#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void add_image_and_scalar(call& user, const scalar& addend);
void subtract_image_from_scalar(call& user, const scalar& value);
void multiply_image_and_scalar(call& user, const scalar& value);
void divide_scalar_by_image(call& user, const scalar& value);
void power(call& user, const scalar& value);
void add_images(call& user, const term& src1);
void subtract_images(call& user, const term& src1);
void divide_images(call& user, const term& src1);
void modulo_images(call& user, const term& src1);
void power_images(call& user, const term& src1);
void absolute_difference(call& user, const term& src1);
void squared_difference(call& user, const term& src1);
void multiply_images(call& user, const term& src1);
void add_images_weighted(call& user, const term& other, const scalar& factor1,
                         const scalar& factor2);
void multiply_image_and_position(call& user, std::int64_t axis);

template <class Src, class Array>
const Array& of_no_more_axes_than(const Array& array) {
  static_assert(Array::rank() <= Src::rank(), "clespan: the array with more axes comes first");
  return array;
}
}  // namespace detail

/// `dst = src + scalar`. From an integer `src` into an integer `dst` that is exact at any
/// magnitude, even for a fraction.
CLESPAN_OPERATION(add_image_and_scalar, (const Src& src), (const detail::scalar& scalar = 1),
                  returns<real_for<Src>>, detail::add_image_and_scalar, src, scalar);

/// `dst = scalar - src`.
CLESPAN_OPERATION(subtract_image_from_scalar, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<real_for<Src>>, detail::subtract_image_from_scalar, src, scalar);

/// `dst = src * scalar`.
CLESPAN_OPERATION(multiply_image_and_scalar, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<real_for<Src>>, detail::multiply_image_and_scalar, src, scalar);

/// `dst = scalar / src`.
CLESPAN_OPERATION(divide_scalar_by_image, (const Src& src), (const detail::scalar& scalar = 0),
                  returns<real_for<Src>>, detail::divide_scalar_by_image, src, scalar);

/// `dst = src` to the power `scalar`.
CLESPAN_OPERATION(power, (const Src& src), (const detail::scalar& scalar = 1),
                  returns<real_for<Src>>, detail::power, src, scalar);

/// `src0 + src1`.
CLESPAN_OPERATION(add_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::add_images, src0,
                  of_rank_of<Src>(src1));

/// `src0 - src1`.
CLESPAN_OPERATION(subtract_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::subtract_images, src0,
                  of_rank_of<Src>(src1));

/// `src0 / src1`.
CLESPAN_OPERATION(divide_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::divide_images, src0,
                  of_rank_of<Src>(src1));

/// The remainder of `src0 / src1`, with the sign of `src0`.
CLESPAN_OPERATION(modulo_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::modulo_images, src0,
                  of_rank_of<Src>(src1));

/// `src0` to the power `src1`.
CLESPAN_OPERATION(power_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::power_images, src0,
                  of_rank_of<Src>(src1));

/// `|src0 - src1|`.
CLESPAN_OPERATION(absolute_difference, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::absolute_difference, src0,
                  of_rank_of<Src>(src1));

/// `(src0 - src1)^2`.
CLESPAN_OPERATION(squared_difference, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::squared_difference, src0,
                  of_rank_of<Src>(src1));

/// `src0 * src1`. A `src1` with fewer axes, or with axes of extent 1, is repeated along them.
CLESPAN_OPERATION(multiply_images, (const Src& src0, const readable_or_frames auto& src1), (),
                  returns<real_for<Src, decltype(src1)>>, detail::multiply_images, src0,
                  of_no_more_axes_than<Src>(src1));

/// `dst = src * factor1 + other * factor2`.
CLESPAN_OPERATION(add_images_weighted, (const Src& src, const readable_or_frames auto& other),
                  (const detail::scalar& factor1 = 1, const detail::scalar& factor2 = 1),
                  returns<real_for<Src, decltype(other)>>, detail::add_images_weighted, src,
                  of_rank_of<Src>(other), factor1, factor2);

/// `dst = src` times each pixel's index on `axis`, which is 0 for the slowest and by default x.
CLESPAN_OPERATION(multiply_image_and_position, (const Src& src),
                  (whole<std::int64_t> axis = Src::rank() - 1), returns<real_for<Src>>,
                  detail::multiply_image_and_position, src, axis);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/arithmetic.ipp>
#endif
