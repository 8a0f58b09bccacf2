#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <clespan/engines/box.hpp>

namespace clespan::detail {

CLESPAN_DECL box_passes::box_passes(const operation& op, pixel_type type, box_statistic statistic,
                                    const filter_options& options)
    : op_(&op),
      rounds_(op.tuning().box_rounds),
      lanes_(op.tuning().box_load_bytes / facts(type).bytes),
      tile_(tile_pixels(op, type)),
      sweep_(op, type, options.border, statistic == box_statistic::mean ? 0 : 4),
      program_(&build(type, statistic, options.border)),
      neutral_(pixel_argument(type, neutral_value(type, statistic))),
      constant_(options.constant) {}

CLESPAN_DECL void box_passes::run(const array_ref& src, const array_ref& dst, std::size_t axis,
                                  cl_int radius, double summed, double divide_by) const {
  const argument fill = pixel_argument(src.type, constant_ * summed);
  const argument divisor = pixel_argument(src.type, divide_by);
  const triple xyz = xyz_of(src.extents);
  const std::uint64_t lines = src.size() / xyz[axis];
  const auto length = static_cast<cl_int>(xyz[axis]);
  const std::size_t margin = 2 * static_cast<std::size_t>(radius);
  if (axis == 0 && 2 * margin < tile_) {
    const std::size_t stretch = (std::min)(xyz[0], tile_ - margin);
    const std::size_t tile_rows = tile_ / (stretch + margin);
    op_->run(*program_, "box_rows", divide_up(xyz[0], stretch) * divide_up(lines, tile_rows),
             {reads(src), writes(dst), length, lines, static_cast<cl_int>(stretch),
              static_cast<cl_int>(tile_rows), radius, neutral_, fill, divisor});
    return;
  }
  const std::uint64_t step = (axis > 0 ? xyz[0] : 1) * (axis > 1 ? xyz[1] : 1);
  const std::size_t lanes = step % lanes_ == 0 ? lanes_ : 1;
  op_->run(*program_, lanes > 1 ? "box_packed_lines" : "box_lines",
           divide_up(xyz[axis], margin + 1) *
               divide_up(lines / lanes, rounds_ * lines_per_item * op_->tuning().group),
           {reads(src), writes(dst), length, std::uint64_t{step / lanes},
            std::uint64_t{lines / lanes}, radius, neutral_, fill, divisor});
}

CLESPAN_DECL std::size_t box_passes::tile_pixels(const operation& op, pixel_type type) {
  const std::size_t room = std::bit_floor(op.device().info.local_memory_bytes / 3);
  const std::size_t pixels =
      (std::min)(room, std::size_t{8192}) / (std::max)(facts(type).bytes, std::size_t{2});
  return op.tuning().for_cpu || pixels < op.tuning().group ? 0 : pixels;
}

// fmin and fmax skip NaN, and an infinity saturates to an integer's limit.
CLESPAN_DECL double box_passes::neutral_value(pixel_type type, box_statistic statistic) {
  using limits = std::numeric_limits<double>;
  if (statistic == box_statistic::mean) return 0;
  if (facts(type).is_real) return limits::quiet_NaN();
  return statistic == box_statistic::minimum ? limits::infinity() : -limits::infinity();
}

CLESPAN_DECL compiled_program& box_passes::build(pixel_type type, box_statistic statistic,
                                                 border mode) const {
  macros definitions = border_macros(mode);
  definitions.type("PIXEL", type).set("IS_MEAN", statistic == box_statistic::mean);
  definitions.set("IS_MAXIMUM", statistic == box_statistic::maximum);
  definitions.set("LINES", lines_per_item).set("ROUNDS", rounds_).set("TILE", tile_);
  definitions.set("LANES", lanes_);
  sweep_.define(definitions);
  return op_->build({&kernels::border_cl, &kernels::box_cl, &kernels::sweep_cl}, definitions);
}

CLESPAN_DECL void filter_box(const operation& op, const array_ref& src, const array_ref& dst,
                             box_statistic statistic, std::array<cl_int, 3> radii,
                             const filter_options& options) {
  if (src.size() == 0) return;
  const bool is_mean = statistic == box_statistic::mean;
  const volume_extents size = op.volume_of(src);
  const std::array<cl_int, 3> extents{size.width, size.height, size.depth};
  std::size_t passes = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!is_mean) radii[axis] = (std::min)(radii[axis], extents[axis]);  // more adds nothing new
    if (extents[axis] == 1 && options.border != border::constant) radii[axis] = 0;
    if (radii[axis] > 0) ++passes;
  }
  const rounding last_step = is_mean ? rounding::to_nearest : rounding::toward_zero;
  // The order of a window's sum depends on its position, which in float would make a flat image
  // uneven.
  const pixel_type real =
      op.device().info.supports_double ? pixel_type::float64 : op.working_real(src.type, dst.type);
  const pixel_type type = is_mean ? real : src.type;
  // Sums of narrower pixels are mostly exact in double, and so the same in any tile of a volume.
  const bool divides_once = type == pixel_type::float64 && src.type != type;
  const box_passes box(op, type, statistic, options);
  if (passes == 0) {
    convert_pixels(op, src, dst, last_step);
    return;
  }

  const auto fill = [&](const array_ref& out) {
    if (box.can_sweep(size, radii)) {
      box.sweep(src, out, radii);
      return;
    }
    // The passes alternate between two buffers, and must end in `out`.
    const array_ref spare = passes > 1 || src.type != type ? op.temporary(type, src.extents) : out;
    const array_ref* next = passes % 2 == 1 ? &out : &spare;
    const array_ref* other = passes % 2 == 1 ? &spare : &out;
    const array_ref* from = &src;
    if (src.type != type) {
      convert_pixels(op, src, *other, rounding::to_nearest);
      from = other;
    }
    double summed = 1;
    for (std::size_t axis = 0, left = passes; axis < 3; ++axis) {
      if (radii[axis] == 0) continue;
      const double total = is_mean ? summed * ((2.0 * radii[axis]) + 1) : 1;
      const bool divides = --left == 0 || !divides_once;
      box.run(*from, *next, axis, radii[axis], summed, divides ? total : 1);
      summed = divides ? 1 : total;
      from = next;
      std::swap(next, other);
    }
  };
  if (dst.type == type) {
    op.write(dst, {&src}, fill);
    return;
  }
  const array_ref exact = op.temporary(type, dst.extents);
  fill(exact);
  convert_pixels(op, exact, dst, last_step);
}

}  // namespace clespan::detail
