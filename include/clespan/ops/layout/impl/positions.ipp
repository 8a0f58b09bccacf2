#pragma once

#include <array>
#include <cstddef>

#include <clespan/frame/call.hpp>
#include <clespan/kernels/layout.hpp>
#include <clespan/ops/layout/positions.hpp>

namespace clespan::detail {

CLESPAN_DECL void read_positions(call& user, const term& list) {
  user.needs_whole_image();
  const operation& op = user.op;
  const std::size_t count = list.extents()[0];
  const std::size_t rank = user.extents().size();
  require_shape(op.name(), "list", list.extents(), {count, rank});
  const array_ref& dst = user.dst({count});
  if (count == 0) return;
  const array_ref& src = user.src();
  if (src.size() == 0) {
    fail<shape_error>({op.name(), ": src has shape ", src.extents, ", and so no pixel to read"});
  }
  static_cast<void>(op.volume_of(src));
  std::array<cl_int, 4> size{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    size[axis] = static_cast<cl_int>(src.extents[axis]);
  }
  const array_ref points = user.input("list", list);
  const std::size_t chunk = op.tuning().list_block;
  macros definitions;
  definitions.set("PIXEL_BYTES", src.pixel_bytes()).type("POINT", points.type).set("CHUNK", chunk);
  write_result(op, dst, src.type, rounding::toward_zero, [&](const array_ref& out) {
    op.run(op.build({&kernels::positions_cl}, definitions), "read_positions",
           divide_up(count, chunk),
           {reads(src), reads(points), writes(out), static_cast<cl_long>(count),
            static_cast<cl_int>(rank), vector_argument(size)});
  });
}

}  // namespace clespan::detail
