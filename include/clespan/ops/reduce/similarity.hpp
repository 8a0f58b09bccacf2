#pragma once

#include <limits>

#include <clespan/ops/reduce/sums.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline bool array_equal(const term& a, const term& b) {
  if (a.extents() != b.extents()) return false;
  return real_sum(operation("array_equal", a.anchor()), a != b) == 0;
}

CLESPAN_HOST_CONTROL inline double mean_squared_error(const term& a, const term& b) {
  const operation op("mean_squared_error", a.anchor());
  require_shape(op.name(), "src1", b.extents(), a.extents());
  const pixel_type real = widest_real(op);
  const bool are_integers = !is_real(a.type()) && !is_real(b.type());
  const term error = are_integers ? convert(a - b, real) : convert(a, real) - convert(b, real);
  require_pixels(op, a.extents());
  return real_sum(op, error * error) / static_cast<double>(dense_bytes(a.extents(), 1));
}

CLESPAN_HOST_CONTROL inline double jaccard_index(const term& a, const term& b) {
  const operation op("jaccard_index", a.anchor());
  require_shape(op.name(), "src1", b.extents(), a.extents());
  const double either = real_sum(op, a || b);
  return either == 0 ? std::numeric_limits<double>::quiet_NaN() : real_sum(op, a && b) / either;
}

}  // namespace detail

/// Whether the shapes are the same and `src0 == src1` at every pixel. The pixel types may differ.
/// NaN equals nothing.
template <readable Src0, readable Src1>
[[nodiscard]] bool array_equal(const Src0& src0, const Src1& src1) {
  return detail::array_equal(detail::term_of(src0), detail::term_of(src1));
}

/// The mean of `(src0 - src1)^2`. Throws shape_error if the shapes differ or have no pixels.
template <readable Src0, readable Src1>
[[nodiscard]] double mean_squared_error(const Src0& src0, const Src1& src1) {
  detail::require_same_rank<Src0, Src1>();
  return detail::mean_squared_error(detail::term_of(src0), detail::term_of(src1));
}

/// The number of pixels that are not 0 in both, over the number that are not 0 in either; NaN if
/// there are none. Throws shape_error if the shapes differ.
template <readable Src0, readable Src1>
[[nodiscard]] double jaccard_index(const Src0& src0, const Src1& src1) {
  detail::require_same_rank<Src0, Src1>();
  return detail::jaccard_index(detail::term_of(src0), detail::term_of(src1));
}

}  // namespace clespan
