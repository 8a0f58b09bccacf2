#pragma once

#include <clespan/engines/remap.hpp>
#include <clespan/ops/matrix/symmetric.hpp>

namespace clespan::detail {

/// The transposition of a square matrix. By tiles, that moves fewer bytes than reading down the
/// columns would.
CLESPAN_DECL array_ref mirror_image(call& user) {
  user.needs_whole_image();
  const dims& extents = user.extents();
  require_shape(user.op.name(), "src", extents, {extents[0], extents[0]});
  array_ref mirrored = user.op.temporary(user.values().type(), extents);
  remap(user.op, user.src(), mirrored, transpose_map(extents, 0, 1));
  return mirrored;
}

CLESPAN_DECL void symmetric_extreme(call& user, binary which) {
  const array_ref mirrored = mirror_image(user);
  store(user.op, combine(which, user.src(), mirrored), user.dst(), rounding::toward_zero);
}

CLESPAN_DECL void symmetric_mean(call& user) {
  const array_ref mirrored = mirror_image(user);
  const pixel_type real = user.op.working_real(mirrored.type, user.dst_type());
  store(user.op,
        formula(real, "a / 2 + b / 2", {convert(user.src(), real), convert(mirrored, real)}),
        user.dst());
}

}  // namespace clespan::detail
