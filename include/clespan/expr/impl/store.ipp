#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

CLESPAN_DECL void store(const operation& op, const term& value, const array_ref& dst,
                        rounding mode) {
  const fused_input input(op, convert(value, dst.type, mode), dst.extents);
  if (dst.size() == 0) return;
  const std::size_t packs_per_item = op.tuning().map_packs_per_item;
  compiled_program& program =
      input.build({&kernels::map_cl}, macros().set("PACKS_PER_ITEM", packs_per_item));
  const auto fill = [&](const array_ref& out) {
    op.run(program, "map_pixels",
           divide_up(dst.size(), op.tuning().group * packs_per_item * input.lanes()),
           input.arguments({writes(out), std::uint64_t{dst.size()}}));
  };
  op.write(dst, input.conflicts_with(dst, true), fill);
}

CLESPAN_DECL array_ref stored(const operation& op, const term& value) {
  array_ref result = op.temporary(value.type(), value.extents());
  store(op, value, result);
  return result;
}

CLESPAN_DECL void convert_pixels(const operation& op, const array_ref& src, const array_ref& dst,
                                 rounding mode) {
  if (src.type == dst.type) {
    copy_pixels(op.line(), src, dst, op.name());
  } else {
    store(op, reshape_of(src, dst.extents), dst, mode);
  }
}

}  // namespace clespan::detail
