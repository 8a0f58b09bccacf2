#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/expr/combine.hpp>
#include <clespan/expr/fused_input.hpp>

namespace clespan::detail {

/// Computes `value` in one kernel into `dst`, which may be any array that it broadcasts to, one of
/// its operands included: `store(op, choose(term(src) > 3, src, 0), dst)`.
CLESPAN_HOST_CONTROL inline void store(const operation& op, const term& value, const array_ref& dst,
                                       rounding mode = rounding::to_nearest) {
  const fused_input input(op, convert(value, dst.type, mode), dst.extents);
  if (dst.size() == 0) return;
  compiled_program& program = input.build({&kernels::map_cl});
  const std::size_t packs_per_item = op.tuning().for_cpu ? 4096 : 2;  // as in map.cl
  const auto fill = [&](const array_ref& out) {
    op.run(program, "map_pixels",
           divide_up(dst.size(), op.tuning().group * packs_per_item * input.lanes()),
           input.arguments({writes(out), std::uint64_t{dst.size()}}));
  };
  if (input.conflicts_with(dst, true)) {
    op.write(dst, {&dst}, fill);
  } else {
    op.write(dst, {}, fill);
  }
}

/// `value` in a new buffer of its own type and shape.
CLESPAN_HOST_CONTROL inline array_ref stored(const operation& op, const term& value) {
  array_ref result = op.temporary(value.type(), value.extents());
  store(op, value, result);
  return result;
}

/// What ref_of() makes of an expression.
CLESPAN_HOST_CONTROL inline array_ref materialize(const term& value) {
  return stored(operation("evaluate", value.anchor()), value);
}

/// As store(), for a user's `dst`, which must have the very shape of `value`.
CLESPAN_HOST_CONTROL inline void assign(std::string_view name, const term& value,
                                        const array_ref& dst) {
  require_shape(name, "dst", dst.extents, value.extents());
  store(operation(name, dst), value, dst);
}

}  // namespace clespan::detail
