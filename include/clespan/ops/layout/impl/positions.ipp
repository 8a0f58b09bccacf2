#pragma once

#include <array>
#include <cstddef>

#include <clespan/ops/layout/positions.hpp>

namespace clespan::detail {

CLESPAN_DECL void read_positions(const array_ref& src, const array_ref& list,
                                 const array_ref& dst) {
  const operation op("read_values_from_positions", dst);
  const std::size_t count = list.extents[0];
  const std::size_t rank = src.extents.size();
  require_shape(op.name(), "list", list.extents, {count, rank});
  require_shape(op.name(), "dst", dst.extents, {count});
  if (count == 0) return;
  if (src.size() == 0) {
    fail<shape_error>({op.name(), ": src has shape ", src.extents, ", and so no pixel to read"});
  }
  static_cast<void>(op.volume_of(src));
  std::array<cl_int, 4> size{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    size[axis] = static_cast<cl_int>(src.extents[axis]);
  }
  const array_ref pixels = op.input("src", src);
  const array_ref points = op.input("list", list);
  const std::size_t chunk = op.tuning().list_block;
  macros definitions;
  definitions.set("PIXEL_BYTES", src.pixel_bytes()).type("POINT", list.type).set("CHUNK", chunk);
  const array_ref values = src.type == dst.type ? dst : op.temporary(src.type, {count});
  op.write(values, {&pixels, &points}, [&](const array_ref& out) {
    op.run(op.build({&kernels::positions_cl}, definitions), "read_positions",
           divide_up(count, chunk),
           {reads(pixels), reads(points), writes(out), static_cast<cl_long>(count),
            static_cast<cl_int>(rank), vector_argument(size)});
  });
  if (src.type != dst.type) copy(values, dst);
}

}  // namespace clespan::detail
