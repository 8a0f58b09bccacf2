#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void copy_converted(call& user);
}  // namespace detail

/// Copies between arrays or views of one shape: buffers or images, on one device or on two. Another
/// pixel type converts toward zero and saturates, with 0 for NaN. Throws shape_error.
template <readable Src, writable Dst>
void copy(const Src& src, Dst&& dst) {
  detail::run_operation("copy", dst, detail::returns<detail::pixel_of<Src>>, detail::copy_converted,
                        src);
}

/// As above, into a new buffer of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto copy(const Src& src) {
  return detail::run_operation("copy", detail::new_array(),
                               detail::returns<detail::chosen_or<T, detail::pixel_of<Src>>>,
                               detail::copy_converted, src);
}
CLESPAN_EXPLAIN_MISTAKES(copy);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/pointwise/impl/copy.ipp>
#endif
