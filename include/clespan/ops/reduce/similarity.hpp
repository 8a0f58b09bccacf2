#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
bool array_equal(call& call, const term& other);
double mean_squared_error(call& call, const term& other);
double jaccard_index(call& call, const term& other);
}  // namespace detail

/// Whether the shapes are the same and `src0 == src1` at every pixel. The pixel types may differ.
/// NaN equals nothing.
template <readable Src0, readable Src1>
[[nodiscard]] bool array_equal(const Src0& src0, const Src1& src1) {
  return detail::run_for_answer("array_equal", detail::array_equal, src0, src1);
}
CLESPAN_EXPLAIN_MISTAKES(array_equal);

/// The mean of `(src0 - src1)^2`. Throws shape_error if the shapes differ or have no pixels.
template <readable Src0, readable Src1>
[[nodiscard]] double mean_squared_error(const Src0& src0, const Src1& src1) {
  return detail::run_for_answer("mean_squared_error", detail::mean_squared_error, src0,
                                detail::of_rank_of<Src0>(src1));
}
CLESPAN_EXPLAIN_MISTAKES(mean_squared_error);

/// The number of pixels that are not 0 in both, over the number that are not 0 in either; NaN if
/// there are none. Throws shape_error if the shapes differ.
template <readable Src0, readable Src1>
[[nodiscard]] double jaccard_index(const Src0& src0, const Src1& src1) {
  return detail::run_for_answer("jaccard_index", detail::jaccard_index, src0,
                                detail::of_rank_of<Src0>(src1));
}
CLESPAN_EXPLAIN_MISTAKES(jaccard_index);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/similarity.ipp>
#endif
