#pragma once

#include <cstddef>

#include <clespan/ops/matrix/multiply.hpp>

namespace clespan::detail {

CLESPAN_DECL void multiply_matrix(const operation& op, const array_ref& a, const array_ref& b,
                                  const array_ref& dst) {
  require_shape(op.name(), "matrix2", b.extents, {a.extents[1], b.extents[1]});
  require_shape(op.name(), "dst", dst.extents, {a.extents[0], b.extents[1]});
  if (dst.size() == 0) return;
  if (a.size() == 0) {
    store(op, 0, dst);
    return;
  }
  const volume_extents left = op.volume_of(a);
  const volume_extents right = op.volume_of(b);
  pixel_type sum = integer_type(8, facts(a.type).is_signed || facts(b.type).is_signed);
  if (is_real(a.type) || is_real(b.type) || is_real(dst.type)) {
    sum = op.working_real(real_type({a.type, b.type}), dst.type);
  }
  constexpr std::size_t patch = 4;
  constexpr std::size_t tile = 16 * patch;
  macros definitions;
  definitions.type("A", a.type).type("B", b.type).type("DST", dst.type).type("SUM", sum);
  compiled_program& program = op.build({&kernels::multiply_cl}, definitions.set("PATCH", patch));

  constexpr std::size_t products_per_launch = std::size_t{1} << 35U;
  const std::size_t tiles = divide_up(dst.extents[0], tile) * divide_up(dst.extents[1], tile);
  const std::size_t per_launch = divide_up(products_per_launch, tile * tile * a.extents[1]);
  op.write(dst, {&a, &b}, [&](const array_ref& out) {
    run_in_parts(op, program, "multiply_tiles", tiles, per_launch,
                 {reads(a), reads(b), writes(out), left.height, left.width, right.width});
  });
}

}  // namespace clespan::detail
