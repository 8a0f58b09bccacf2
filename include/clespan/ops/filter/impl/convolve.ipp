#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/missing.hpp>
#include <clespan/engines/remap.hpp>
#include <clespan/engines/window.hpp>
#include <clespan/ops/filter/convolve.hpp>

namespace clespan::detail {

/// By convolve_tile.cl, which is compiled for the window's width and height, if that pays.
CLESPAN_DECL bool try_convolving_in_tiles(const filter_call& call, const window& area,
                                          const array_ref& weights, const int4& origin,
                                          const array_ref& out, const filter_options& options) {
  const auto [width, height, depth] = xyz_of(area.weights().extents);
  const std::size_t bytes =
      4 * (((stencil::tile_width + width + 2) * (stencil::tile_height(call.op) + height - 1)) +
           ((width + 3) * height));
  if (out.type != pixel_type::float32 || width > 48 ||
      !stencil::gains_by_tiles(call.op, call.src, bytes))
    return false;
  stencil_program program = area.program(out.type, out.type);
  program.kernels = &kernels::convolve_tile_cl;
  program.definitions.set("WINDOW_WIDTH", width).set("WINDOW_HEIGHT", height);
  stencil(call.op, call.src, program, options)
      .run_in_tiles("convolve_tile", out, area.weights().size(),
                    {reads(weights), static_cast<cl_int>(depth), vector_argument(origin)});
  return true;
}

CLESPAN_DECL array_ref mirrored_weights(const operation& op, const array_ref& weights) {
  index_map backwards(dims{weights.size()});
  backwards.axes[0].start = static_cast<std::int64_t>(weights.size()) - 1;
  backwards.axes[0].step = -1;
  array_ref result = op.temporary(weights.type, backwards.source);
  remap(op, reshape_of(weights, backwards.source), result, backwards);
  return result;
}

CLESPAN_DECL void weigh_by_kernel(call& user, const term& kernel, weighing way, axis_pixels origin,
                                  const filter_options& options) {
  const filter_call call = with_all_axes(user);
  const window area(user, "kernel", kernel, options.border);
  // A correlation is the convolution with the mirrored kernel, whose origin is mirrored too.
  const bool mirrors = way == weighing::correlation;
  std::vector<double> reach;
  int4 shift{};
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    const axis_window placed =
        checked_window(call.op, static_cast<std::int64_t>(kernel.extents()[axis]), origin[axis]);
    reach.push_back(placed.reach());
    shift.at(origin.size() - 1 - axis) =
        (mirrors ? placed.after : placed.before) - (placed.size() / 2);
  }
  user.reaches(reach, options.border);
  refuse_skip_nan(call.op, call.src, options);
  pixel_type work = facts(kernel.type()).is_real ? call.real_type() : call.sum_type();
  if (kernel.type() == pixel_type::float64) work = kernel.type();
  call.write_as(work, rounding::to_nearest, [&](const array_ref& out) {
    const array_ref weights = mirrors ? mirrored_weights(call.op, area.weights()) : area.weights();
    if (try_convolving_in_tiles(call, area, weights, shift, out, options)) return;
    stencil(call.op, call.src, area.program(work, work), options)
        .run("weigh_window", out, 5 * weights.size(),
             {reads(weights), area.placed(window::facing::mirrored), vector_argument(shift)},
             stencil::tall_cell);
  });
}

CLESPAN_DECL void local_cross_correlation(call& user, const term& kernel,
                                          const filter_options& options) {
  const filter_call call = with_all_axes(user);
  const window area(user, "kernel", kernel, options.border);
  refuse_skip_nan(call.op, call.src, options);
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, area.program(out.type, out.type), options)
        .run("correlate_window", out, 5 * area.weights().size(),
             {reads(area.weights()), area.placed(window::facing::forward)}, stencil::tall_cell);
  });
}

}  // namespace clespan::detail
