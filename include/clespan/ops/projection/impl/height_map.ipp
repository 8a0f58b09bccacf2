#pragma once

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/projection/height_map.hpp>

namespace clespan::detail {

CLESPAN_DECL void pick_planes(call& user, const term& position) {
  user.needs_whole_image();
  const dims& extents = user.extents();
  const dims plane{extents[1], extents[2]};
  require_shape(user.op.name(), "position", position.extents(), plane);
  const array_ref& dst = user.dst(plane);
  if (dst.size() == 0) return;
  require_pixels(user.op, extents);
  const term z = convert(position, pixel_type::int64, rounding::toward_zero);
  store(user.op,
        formula(user.src().type, "a[clamp(b, 0L, c) * d + e]",
                {table_term(user.src()), z, constant_term(pixel_type::int64, extents[0] - 1),
                 constant_term(pixel_type::int64, dst.size()), index_term()}),
        dst, rounding::toward_zero);
}

}  // namespace clespan::detail
