#pragma once

#include <clespan/expr/store.hpp>

namespace clespan {
namespace detail {

void copy(const array_ref& src, const array_ref& dst);

}  // namespace detail

/// Copies between arrays or views of one shape: buffers or images, on one device or on two. Another
/// pixel type converts toward zero and saturates, with 0 for NaN. Throws shape_error.
template <readable Src, writable Dst>
void copy(const Src& src, Dst&& dst) {
  detail::require_same_rank<Src, Dst>();
  detail::copy(detail::ref_of(src), detail::ref_of(dst));
}

/// As above, into a new buffer of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto copy(const Src& src) {
  auto dst = detail::create_result<detail::chosen_or<T, detail::pixel_of<Src>>>("copy", src);
  clespan::copy(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/copy.ipp>
#endif
