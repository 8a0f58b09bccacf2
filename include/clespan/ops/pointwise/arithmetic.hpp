#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include <clespan/ops/pointwise/map.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void add_image_and_scalar(const operation& op, const array_ref& src,
                                                      const array_ref& dst, const scalar& addend) {
  if (is_real(src.type) || is_real(dst.type) || addend.is_nan()) {
    store(op, combine_as(op.working_real(src.type, dst.type), binary::add, src, addend), dst);
    return;
  }
  const whole_number near =
      addend.fraction == scalar::part::above_half ? addend.ceiling() : addend.floor;
  store(op,
        exact_formula(dst.type, "exact_offset(a, a < 0, b, c, d)",
                      {src, near.low, near.high, addend.fraction == scalar::part::half}),
        dst);
}

}  // namespace detail

/// `dst = src + scalar`. An integer `dst` gets the sum rounded to nearest (ties to even) and
/// saturated; from an integer `src` that is exact at any magnitude. Throws shape_error.
template <readable Src, writable Dst>
void add_image_and_scalar(const Src& src, Dst&& dst, const detail::scalar& scalar = 1) {
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("add_image_and_scalar", out);
  detail::add_image_and_scalar(op, detail::matching_input(op, src, dst), out, scalar);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto add_image_and_scalar(const Src& src, const detail::scalar& scalar = 1) {
  auto dst =
      detail::create_result<detail::real_of<detail::pixel_of<Src>>>("add_image_and_scalar", src);
  clespan::add_image_and_scalar(src, dst, scalar);
  return dst;
}

}  // namespace clespan
