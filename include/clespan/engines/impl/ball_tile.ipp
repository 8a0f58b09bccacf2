#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/ball_tile.hpp>

namespace clespan::detail {

CLESPAN_DECL bool has_mean_tiles(const filter_call& call, std::uint64_t pixels, border mode) {
  if (call.real_type() != pixel_type::float32 || call.src.extents.size() < 2) return false;
  return call.src.type == pixel_type::float32 ||
         (call.src.pixel_bytes() <= 2 && pixels <= INT16_MAX && mode != border::constant);
}

CLESPAN_DECL bool try_ball_tiles(const filter_call& call, local_statistic statistic,
                                 const footprint& area, const filter_options& options) {
  const operation& op = call.op;
  const std::size_t reach = 4 * divide_up(static_cast<std::size_t>(area.radii[0]), 4);
  const std::size_t bytes =
      4 * (stencil::tile_width + (2 * reach) + 4) * (stencil::tile_height(op) + area.side(1) - 1);
  if (call.src.pixel_bytes() > 4 || reach > 24 || area.radii[2] > 64) return false;
  const bool is_mean = statistic == local_statistic::mean;
  // The other kernel rounds a sum of reals differently, so their size must not decide.
  if (is_mean && is_real(call.src.type) ? !stencil::has_tiles(op, call.src, bytes)
                                        : !stencil::gains_by_tiles(op, call.src, bytes)) {
    return false;
  }
  const std::vector<int4> rows = rows_of(op, area);
  const std::uint64_t pixels = pixels_in(rows);
  if (is_mean && !has_mean_tiles(call, pixels, options.border)) return false;
  std::vector<cl_int> heights(area.side(2) * (reach + 1), -1);
  for (const int4& row : rows) {
    const auto plane = heights.begin() + (std::ptrdiff_t{row[2] + area.radii[2]} *
                                          static_cast<std::ptrdiff_t>(reach + 1));
    for (cl_int dx = 0; dx <= row[0]; ++dx) plane[dx] = (std::max)(plane[dx], row[1]);
  }
  const auto fill = [&](const array_ref& out) {
    stencil_program program{&kernels::ball_tile_cl,
                            out.type,
                            pixel_type::float32,
                            {&kernels::settle_cl, &kernels::extreme_cl}};
    program.definitions.set("REACH", reach)
        .set("IS_MEAN", is_mean)
        .type("REAL", pixel_type::float32);
    program.definitions.set("IS_MAXIMUM", statistic == local_statistic::maximum);
    const array_ref table = upload(op.line(), heights, op.name());
    stencil(op, call.src, program, options)
        .run_in_tiles(
            "ball_tile", out, 4 * rows.size(),
            {reads(table), area.radii[1], area.radii[2], static_cast<cl_int>(pixels),
             0.5F / static_cast<float>(std::bit_ceil(pixels)), argument::of_local_memory(bytes)});
  };
  call.write_as(is_mean ? pixel_type::float32 : call.src.type,
                is_mean ? rounding::to_nearest : rounding::toward_zero, fill);
  return true;
}

}  // namespace clespan::detail
