#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/frame/call.hpp>
#include <clespan/kernels/matrix.hpp>
#include <clespan/ops/matrix/multiply.hpp>

namespace clespan::detail {

CLESPAN_DECL void multiply_matrix(call& user, const term& matrix2) {
  user.needs_whole_image();
  const operation& op = user.op;
  require_shape(op.name(), "matrix2", matrix2.extents(), {user.extents()[1], matrix2.extents()[1]});
  const array_ref& dst = user.dst({user.extents()[0], matrix2.extents()[1]});
  const array_ref a = user.input("matrix1", user.values());
  const array_ref b = user.input("matrix2", matrix2);
  if (dst.size() == 0) return;
  if (a.size() == 0) {
    store(op, 0, dst);
    return;
  }
  const volume_extents left = op.volume_of(a);
  const volume_extents right = op.volume_of(b);
  pixel_type sum = pixel_type::int64;
  if (is_real(a.type) || is_real(b.type) || is_real(dst.type)) {
    sum = op.working_real(real_type({a.type, b.type}), dst.type);
  }
  constexpr std::size_t patch = 4;
  constexpr std::size_t tile = 16 * patch;
  macros definitions;
  definitions.type("A", a.type).type("B", b.type).type("DST", dst.type).type("SUM", sum);
  // A sum of 2^31 products of 16-bit integers fits in 64 bits.
  definitions.set("MAY_OVERFLOW", !is_real(sum) && a.pixel_bytes() + b.pixel_bytes() > 4);
  compiled_program& program = op.build({&kernels::multiply_cl}, definitions.set("PATCH", patch));

  const std::size_t tiles = divide_up(dst.extents[0], tile) * divide_up(dst.extents[1], tile);
  const std::uint64_t steps = tile * tile * a.extents[1] / patch;  // a load serves `patch` products
  write_result(op, dst, dst.type, rounding::to_nearest, [&](const array_ref& out) {
    op.run(program, "multiply_tiles", {tiles, steps},
           {reads(a), reads(b), writes(out), left.height, left.width, right.width});
  });
}

}  // namespace clespan::detail
