#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <clespan/engines/average.hpp>
#include <clespan/engines/box.hpp>
#include <clespan/engines/missing.hpp>
#include <clespan/engines/separable.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

CLESPAN_DECL box_passes::box_passes(const operation& op, pixel_type type, box_statistic statistic,
                                    const filter_options& options)
    : op_(&op),
      rounds_(op.tuning().box_rounds),
      lanes_(op.tuning().box_load_bytes / facts(type).bytes),
      tile_(tile_pixels(op, type)),
      program_(&build(type, statistic, options.border)),
      neutral_(pixel_argument(type, neutral_value(type, statistic))),
      constant_(options.constant) {}

CLESPAN_DECL void box_passes::run(const array_ref& src, const array_ref& dst, std::size_t axis,
                                  axis_window window, double summed, double divide_by) const {
  const argument fill = pixel_argument(src.type, constant_ * summed);
  const argument divisor = pixel_argument(src.type, divide_by);
  const triple xyz = xyz_of(src.extents);
  const std::uint64_t lines = src.size() / xyz[axis];
  const auto length = static_cast<cl_int>(xyz[axis]);
  const auto margin = static_cast<std::size_t>(window.size()) - 1;
  if (axis == 0 && 2 * margin < tile_) {
    const std::size_t stretch = (std::min)(xyz[0], tile_ - margin);
    const std::size_t tile_rows = tile_ / (stretch + margin);
    op_->run(
        *program_, "box_rows",
        {divide_up(xyz[0], stretch) * divide_up(lines, tile_rows), 4 * tile_},
        {reads(src), writes(dst), length, lines, static_cast<cl_int>(stretch),
         static_cast<cl_int>(tile_rows), window.before, window.size(), neutral_, fill, divisor});
    return;
  }
  const std::uint64_t step = (axis > 0 ? xyz[0] : 1) * (axis > 1 ? xyz[1] : 1);
  const std::size_t lanes = step % lanes_ == 0 ? lanes_ : 1;
  const std::size_t lines_per_group =
      rounds_ * op_->tuning().box_lines_per_item * op_->tuning().group;
  op_->run(*program_, lanes > 1 ? "box_packed_lines" : "box_lines",
           {divide_up(xyz[axis], margin + 1) * divide_up(lines / lanes, lines_per_group),
            lines_per_group * lanes * 2 * margin},
           {reads(src), writes(dst), length, std::uint64_t{step / lanes},
            std::uint64_t{lines / lanes}, window.before, window.size(), neutral_, fill, divisor});
}

CLESPAN_DECL std::size_t box_passes::tile_pixels(const operation& op, pixel_type type) {
  const std::size_t room = std::bit_floor(op.tuning().local_bytes / 3);
  const std::size_t pixels =
      (std::min)(room, op.tuning().box_tile_bytes) / (std::max)(facts(type).bytes, std::size_t{2});
  return pixels < op.tuning().group ? 0 : pixels;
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
  definitions.set("LINES", op_->tuning().box_lines_per_item)
      .set("ROUNDS", rounds_)
      .set("TILE", tile_);
  definitions.set("LANES", lanes_);
  return op_->build({&kernels::border_cl, &kernels::box_cl}, definitions);
}

CLESPAN_DECL cl_int widest_side(const box_window& box) {
  return (std::max)({box[0].size(), box[1].size(), box[2].size()});
}

// Between plain buffers, in the type of `dst`. The box has more than one pixel.
CLESPAN_DECL void run_box_passes(const operation& op, const array_ref& src, const array_ref& dst,
                                 box_statistic statistic, const box_window& box,
                                 const filter_options& options) {
  const auto [x, y, z] = box;
  const volume_sweep sweep(op, src, dst.type, options.border, {x.before, y.before, z.before});
  if (x.is_centred() && y.is_centred() && z.is_centred() && sweep.pays() &&
      widest_side(box) / 2 <= op.tuning().box_sweep_radius) {
    sweep.take_extreme(dst, statistic == box_statistic::maximum);
    return;
  }
  const box_passes passes(op, dst.type, statistic, options);
  // The passes alternate between two buffers, and must end in dst.
  int left = int{x.size() > 1} + int{y.size() > 1} + int{z.size() > 1};
  const array_ref spare =
      left > 1 || src.type != dst.type ? op.temporary(dst.type, src.extents) : dst;
  const array_ref* next = left % 2 == 1 ? &dst : &spare;
  const array_ref* other = left % 2 == 1 ? &spare : &dst;
  const array_ref* from = &src;
  if (src.type != dst.type) {
    convert_pixels(op, src, *other, rounding::to_nearest);
    from = other;
  }
  double summed = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box[axis].size() == 1) continue;
    const double total = statistic == box_statistic::mean ? summed * box[axis].size() : 1;
    passes.run(*from, *next, axis, box[axis], summed, --left == 0 ? total : 1);
    summed = total;
    from = next;
    std::swap(next, other);
  }
}

// A small box of floats is a separable filter like any other. Otherwise the order in which the
// passes add depends on a window's position. That shows in no result if the sums are in a wider
// type; without one, tiles would differ, and a flat image would be uneven.
CLESPAN_DECL void average_box(const operation& op, const array_ref& src, const array_ref& dst,
                              const box_window& box, const filter_options& options) {
  const triple xyz = xyz_of(src.extents);
  const bool suits_float = dst.type == pixel_type::float32 &&
                           (src.pixel_bytes() < 4 || src.type == dst.type) &&
                           widest_side(box) <= 33;
  bool runs_sums = !suits_float && op.device().info.supports_double && src.pixel_bytes() < 8 &&
                   (!facts(src.type).is_real || dst.type != pixel_type::float64);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    runs_sums = runs_sums &&
                static_cast<std::size_t>(box[axis].reach()) < xyz[axis];  // or folding is faster
  }
  if (runs_sums) {
    const auto fill = [&](const array_ref& out) {
      run_box_passes(op, src, out, box_statistic::mean, box, options);
    };
    write_result(op, dst, pixel_type::float64, rounding::to_nearest, fill, {&src});
    return;
  }
  std::array<axis_weights, 3> along;
  axis_origins origins{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    along[axis].assign(static_cast<std::size_t>(box[axis].size()), 1.0 / box[axis].size());
    origins[axis] = box[axis].origin();
  }
  const pixel_type widest =
      op.device().info.supports_double && !suits_float ? pixel_type::float64 : pixel_type::float32;
  write_averages(op, src, dst, widest, [&](const array_ref& out) {
    filter_separably(op, src, out, along, options, origins);
  });
}

CLESPAN_DECL void filter_box(const operation& op, const array_ref& src, const array_ref& dst,
                             box_statistic statistic, std::array<cl_int, 3> radii,
                             const filter_options& options) {
  filter_box_window(op, src, dst, statistic, {radii[0], radii[1], radii[2]}, options);
}

CLESPAN_DECL void filter_box_window(const operation& op, const array_ref& src, const array_ref& dst,
                                    box_statistic statistic, box_window box,
                                    const filter_options& options) {
  refuse_axis_borders(op.name(), options.borders);
  if (src.size() == 0) return;
  const bool is_mean = statistic == box_statistic::mean;
  const volume_extents size = op.volume_of(src);
  const std::array<cl_int, 3> extents{size.width, size.height, size.depth};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    axis_window& window = box[axis];
    // More adds nothing new to an extreme. To one side alone, a reflection takes twice as long.
    const std::int64_t enough = std::int64_t{extents[axis]} * (window.is_centred() ? 1 : 2);
    const auto most = static_cast<cl_int>((std::min)(enough, std::int64_t{window.reach()}));
    if (!is_mean) window = {(std::min)(window.before, most), (std::min)(window.after, most)};
    if (extents[axis] == 1) window = 0;
  }
  const auto average = [&](const array_ref& from, const array_ref& into,
                           const filter_options& edge) { average_box(op, from, into, box, edge); };
  if (widest_side(box) == 1) {
    convert_pixels(op, src, dst, is_mean ? rounding::to_nearest : rounding::toward_zero);
  } else if (!is_mean) {
    const auto fill = [&](const array_ref& out) {
      run_box_passes(op, src, out, statistic, box, options);
    };
    write_result(op, dst, src.type, rounding::toward_zero, fill, {&src});
  } else if (skips_nan(src, options)) {
    store(op,
          average_without_nan(op, src, op.working_real(src.type, dst.type), options, 2, average),
          dst);
  } else {
    average(src, dst, options);
  }
}

}  // namespace clespan::detail
