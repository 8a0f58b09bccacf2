#pragma once

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// Copies the plain buffer `src` into an array of its size and any pixel type, saturating.
CLESPAN_HOST_CONTROL inline void convert_pixels(const operation& op, const array_ref& src,
                                                const array_ref& dst, rounding mode) {
  if (src.type == dst.type) {
    copy_pixels(op.line(), src, dst, op.name());
  } else {
    store(op, reshape_of(src, dst.extents), dst, mode);
  }
}

}  // namespace clespan::detail
