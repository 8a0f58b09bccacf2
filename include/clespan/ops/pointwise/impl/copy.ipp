#pragma once

#include <clespan/ops/pointwise/copy.hpp>

namespace clespan::detail {

CLESPAN_DECL void copy(const array_ref& src, const array_ref& dst) {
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

}  // namespace clespan::detail
