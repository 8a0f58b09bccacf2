#pragma once

#include <clespan/frame/call.hpp>
#include <clespan/ops/pointwise/copy.hpp>

namespace clespan::detail {

CLESPAN_DECL void copy_converted(call& user) {
  user.reaches(0);
  const term& values = user.values();
  const array_ref& dst = user.dst();
  if (dst.size() == 0) return;
  const bool is_array = values.node().kind == term_role::pixels;
  if (&values.anchor().memory->device() != &user.op.device()) {
    const array_ref there =
        is_array ? values.anchor() : stored(operation(user.op.name(), values.anchor()), values);
    const array_ref here =
        there.type == dst.type ? dst : user.op.temporary(there.type, there.extents);
    copy_across_devices(there, here);
    if (here.type != dst.type) store(user.op, here, dst, rounding::toward_zero);
  } else if (is_array && values.type() == dst.type) {
    copy_pixels(user.op.line(), values.anchor(), dst, user.op.name());
  } else {
    store(user.op, values, dst, rounding::toward_zero);
  }
}

}  // namespace clespan::detail
