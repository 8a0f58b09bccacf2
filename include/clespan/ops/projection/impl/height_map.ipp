#pragma once

#include <clespan/ops/projection/height_map.hpp>

namespace clespan::detail {

CLESPAN_DECL void pick_planes(const operation& op, const array_ref& src, const term& heights,
                              const array_ref& dst) {
  const dims plane = projected_extents(src.extents, 2);
  require_shape(op.name(), "position", heights.extents(), plane);
  require_shape(op.name(), "dst", dst.extents, plane);
  if (dst.size() == 0) return;
  require_pixels(op, src.extents);
  const term z = convert(heights, pixel_type::int64, rounding::toward_zero);
  store(op,
        formula(src.type, "a[clamp(b, 0L, c) * d + e]",
                {table_term(src), z, constant_term(pixel_type::int64, src.extents[0] - 1),
                 constant_term(pixel_type::int64, dst.size()), index_term()}),
        dst);
}

}  // namespace clespan::detail
