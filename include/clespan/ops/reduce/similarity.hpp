#pragma once

#include <clespan/ops/reduce/sums.hpp>

namespace clespan {
namespace detail {

bool array_equal(const term& a, const term& b);

double mean_squared_error(const term& a, const term& b);

double jaccard_index(const term& a, const term& b);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/similarity.ipp>
#endif
