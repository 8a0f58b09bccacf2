#pragma once

#include <clespan/ops/pointwise/map.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void copy(const array_ref& src, const array_ref& dst) {
  require_shape("copy", "dst", dst.extents, src.extents);
  if (src.size() == 0) return;
  const operation op("copy", dst);
  array_ref near = src;
  if (&src.memory->device() != &op.device()) {
    near = src.type == dst.type ? dst : op.temporary(src.type, src.extents);
    copy_across_devices(src, near);
  } else if (src.type == dst.type) {
    copy_pixels(op.line(), src, dst, op.name());
  }
  if (src.type != dst.type) convert_pixels(op, op.input("src", near), dst, rounding::toward_zero);
}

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
