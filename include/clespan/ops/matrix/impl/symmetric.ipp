#pragma once

#include <string_view>

#include <clespan/ops/matrix/symmetric.hpp>

namespace clespan::detail {

CLESPAN_DECL void symmetrize(std::string_view name, const array_ref& src, const array_ref& dst,
                             binary join) {
  const operation op(name, dst);
  require_shape(name, "src", src.extents, {src.extents[0], src.extents[0]});
  require_shape(name, "dst", dst.extents, src.extents);
  const array_ref in = op.input("src", src);
  // A transposition by tiles moves fewer bytes than reading down the columns would.
  const array_ref mirrored = op.temporary(in.type, in.extents);
  remap(op, in, mirrored, transpose_map(name, in.extents, 0, 1));
  const pixel_type real = op.working_real(in.type, dst.type);
  store(op,
        join == binary::add
            ? formula(real, "a / 2 + b / 2", {convert(in, real), convert(mirrored, real)})
            : combine(join, in, mirrored),
        dst);
}

}  // namespace clespan::detail
