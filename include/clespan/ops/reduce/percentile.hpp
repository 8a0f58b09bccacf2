#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
double percentile(call& call, double percent);
}  // namespace detail

/// The value at place `percent * (n - 1) / 100` of the sorted pixels, interpolated linearly between
/// two of them as by NumPy. NaN is skipped, unless there is nothing else. Throws argument_error
/// unless `percent` is from 0 to 100, and shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] double percentile(const Src& src, double percent = 50) {
  return detail::run_for_answer("percentile", detail::percentile, src, percent);
}
CLESPAN_EXPLAIN_MISTAKES(percentile);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/percentile.ipp>
#endif
