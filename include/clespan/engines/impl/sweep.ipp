#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/array/notes.hpp>
#include <clespan/engines/sweep.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_sweep::volume_sweep(const operation& op, const array_ref& src, pixel_type work,
                                        border mode, const std::array<cl_int, 3>& radii)
    : op_(&op), src_(&src), mode_(mode), radii_(radii), width_(op.tuning().sweep_width) {
  const bool has_weights = 2 * (std::max)({reach(0), reach(1), reach(2)}) < tap_weights().size();
  if (width_ == 0 || facts(work).bytes > 4 || mode == border::constant || !has_weights) return;
  const std::size_t most = op.tuning().sweep_quads * (reach(2) == 0 ? 2 : 1);
  for (std::size_t quads = 1; quads <= most; quads *= 2) {
    if (registers(quads) <= op.tuning().item_registers &&
        local_bytes(quads) < op.tuning().local_bytes) {
      quads_ = quads;
    }
  }
}

CLESPAN_DECL bool volume_sweep::pays() const {
  const triple xyz = xyz_of(src_->extents);
  return is_possible() && src_->size() >= op_->tuning().specialised_pixels && xyz[1] > 1 &&
         xyz[0] * xyz[1] <= INT32_MAX;
}

CLESPAN_DECL void volume_sweep::weigh(const array_ref& dst,
                                      const std::array<tap_weights, 3>& weights,
                                      cl_int slack) const {
  const array_ref extremes =
      run(kernels::settle_cl, macros().type("REAL", pixel_type::float32), dst, weights, slack);
  leave_notes(dst, {.extremes = extremes});
}

CLESPAN_DECL void volume_sweep::take_extreme(const array_ref& dst, bool greatest) const {
  run(kernels::extreme_cl, macros().set("IS_MAXIMUM", greatest), dst, {}, 0);
}

CLESPAN_DECL std::size_t volume_sweep::tile_height(std::size_t quads) const {
  return 4 * quads * op_->tuning().group / width_;
}

CLESPAN_DECL std::size_t volume_sweep::parts_down() const {
  return op_->tuning().group / (width_ + (2 * reach(0)));
}

CLESPAN_DECL std::size_t volume_sweep::local_bytes(std::size_t quads) const {
  return (8 * (tile_height(quads) + parts_down()) * (width_ + (2 * reach(0)) + 2)) + 2048;
}

CLESPAN_DECL std::size_t volume_sweep::registers(std::size_t quads) const {
  const std::size_t fetched = divide_up(tile_height(quads), parts_down()) + (2 * reach(1));
  return (4 * quads * ((2 * reach(2)) + 3)) + fetched + 32;
}

CLESPAN_DECL std::size_t volume_sweep::planes_per_group(std::size_t tiles,
                                                        std::size_t depth) const {
  const std::size_t on_a_unit = (std::max)(std::size_t{1}, 256 / registers(quads_));
  const std::size_t at_once = op_->tuning().compute_units * on_a_unit;
  std::size_t best = depth;
  std::size_t least_time = SIZE_MAX;
  for (std::size_t cuts = 1; cuts <= (std::min)(depth, 4 * at_once); ++cuts) {
    const std::size_t planes = divide_up(depth, cuts);
    const std::size_t time = divide_up(tiles * cuts, at_once) * (planes + (2 * reach(2)) + 2);
    if (time < least_time) {
      least_time = time;
      best = planes;
    }
  }
  return best;
}

CLESPAN_DECL array_ref volume_sweep::run(const kernel_source& rules, macros definitions,
                                         const array_ref& dst,
                                         const std::array<tap_weights, 3>& weights,
                                         cl_int slack) const {
  definitions.set("BORDER", static_cast<int>(mode_)).type("SRC", src_->type);
  definitions.set("WIDTH", width_).set("QUADS", quads_);
  definitions.set("RADIUS_X", radii_[0]).set("RADIUS_Y", radii_[1]).set("RADIUS_Z", radii_[2]);
  const volume_extents size = op_->volume_of(*src_);
  const triple xyz = xyz_of(src_->extents);
  const std::size_t tiles = divide_up(xyz[0], width_) * divide_up(xyz[1], tile_height(quads_));
  const std::size_t planes = planes_per_group(tiles, xyz[2]);
  const std::uint64_t taps = (2 * (reach(0) + reach(1) + reach(2))) + 3;
  const std::size_t groups = tiles * divide_up(xyz[2], planes);
  array_ref extremes = op_->temporary(pixel_type::float32, {2 * groups});
  op_->run(op_->build({&kernels::border_cl, &rules, &kernels::sweep_cl}, definitions), "sweep",
           {groups, width_ * tile_height(quads_) * (planes + (2 * reach(2))) * taps},
           {reads(*src_), writes(dst),
            vector_argument(
                std::array{size.width, size.height, size.depth, static_cast<cl_int>(planes)}),
            slack, vector_argument(weights[0]), vector_argument(weights[1]),
            vector_argument(weights[2]), writes(extremes)});
  return extremes;
}

}  // namespace clespan::detail
