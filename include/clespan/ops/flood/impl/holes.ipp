#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/engines/components.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/kernels/flood.hpp>
#include <clespan/ops/flood/holes.hpp>

namespace clespan::detail {

CLESPAN_DECL void binary_fill_holes(call& call, connectivity neighbors) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  if (dst.size() == 0) return;
  const array_ref labels = op.temporary(pixel_type::uint32, dst.extents);
  const std::size_t parts = count_components(op, stored(op, call.values() == 0), labels, neighbors);

  const std::size_t block = op.tuning().flood_block;
  compiled_program& program = op.build({&kernels::faces_cl}, macros().set("FACE_BLOCK", block));
  const array_ref is_outside = op.zeros(pixel_type::uint32, parts + 1);
  const dims strides = dense_strides(dst.extents);
  for (const std::size_t axis : axes_that_count(dst.extents)) {
    const std::size_t face = dst.size() / dst.extents[axis];
    op.run(program, "flag_faces", divide_up(face, block),
           {reads(labels), std::uint64_t{face}, std::uint64_t{strides[axis]},
            std::uint64_t{dst.extents[axis]}, writes(is_outside)});
  }
  store(op, formula(pixel_type::uint8, "a == 0 || b[a] == 0", {labels, table_term(is_outside)}),
        dst);
}

}  // namespace clespan::detail
