#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/ball_tile.hpp>

namespace clespan::detail {

CLESPAN_DECL bool try_ball_extreme(const filter_call& call, bool greatest, const footprint& area,
                                   const filter_options& options) {
  const operation& op = call.op;
  const std::size_t reach = 4 * divide_up(static_cast<std::size_t>(area.radii[0]), 4);
  const std::size_t bytes =
      4 * (stencil::tile_width + (2 * reach) + 4) * (stencil::tile_height(op) + area.side(1) - 1);
  if (call.src.pixel_bytes() > 4 || reach > 24 || area.radii[2] > 64 ||
      !stencil::gains_by_tiles(op, call.src, bytes)) {
    return false;
  }
  const std::vector<int4> rows = rows_of(op, area);
  std::vector<cl_int> heights(area.side(2) * (reach + 1), -1);
  for (const int4& row : rows) {
    const auto plane = heights.begin() + (std::ptrdiff_t{row[2] + area.radii[2]} *
                                          static_cast<std::ptrdiff_t>(reach + 1));
    for (cl_int dx = 0; dx <= row[0]; ++dx) plane[dx] = (std::max)(plane[dx], row[1]);
  }
  call.write_as(call.src.type, rounding::toward_zero, [&](const array_ref& out) {
    stencil_program program{&kernels::ball_tile_cl, out.type, pixel_type::float32,
                            &kernels::extreme_cl};
    program.definitions.set("REACH", reach).set("IS_MAXIMUM", greatest);
    const array_ref table = upload(op.line(), heights, op.name());
    stencil(op, call.src, program, options)
        .run_in_tiles(
            "ball_extreme", out, 4 * rows.size(),
            {reads(table), area.radii[1], area.radii[2], argument::of_local_memory(bytes)});
  });
  return true;
}

}  // namespace clespan::detail
