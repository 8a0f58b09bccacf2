#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/engines/sweep.hpp>

namespace clespan::detail {

CLESPAN_DECL volume_sweep::volume_sweep(const operation& op, pixel_type work, border mode,
                                        cl_int reach)
    : op_(&op), reach_(reach) {
  if (reach > 0 && facts(work).bytes <= 4 && mode != border::constant)
    width_ = op.tuning().sweep_width;
}

CLESPAN_DECL bool volume_sweep::suits(const volume_extents& size,
                                      const std::array<cl_int, 3>& radii) const {
  return width_ > 0 && radii[2] > 0 && size.height > 1 &&
         (widest(radii) <= 4 || radii == std::array{reach_, reach_, reach_}) &&
         std::int64_t{size.width} * size.height <= INT32_MAX;
}

CLESPAN_DECL void volume_sweep::run(compiled_program& program, const array_ref& src,
                                    const array_ref& dst, const std::array<cl_int, 3>& radii,
                                    const std::array<tap_weights, 3>& weights, cl_int slack) const {
  const volume_extents size = op_->volume_of(src);
  const triple xyz = xyz_of(src.extents);
  const std::size_t height = results_per_item * op_->tuning().group / width_;
  const std::size_t tiles = divide_up(xyz[0], width_) * divide_up(xyz[1], height);
  const cl_int radius = widest(radii);
  const std::size_t planes = planes_per_group(tiles, xyz[2], static_cast<std::size_t>(radii[2]));
  const char* narrow = radius <= 2 && reach_ == 4 ? "sweep_within_2" : "sweep_within_4";
  const auto taps = (2 * static_cast<std::uint64_t>(radius)) + 1;
  const std::uint64_t steps = width_ * height * (planes + taps) * 3 * taps;
  op_->run(program, radius <= 4 ? narrow : "sweep_at_8", {tiles * divide_up(xyz[2], planes), steps},
           {reads(src), writes(dst),
            vector_argument(
                std::array{size.width, size.height, size.depth, static_cast<cl_int>(planes)}),
            vector_argument(std::array{radii[0], radii[1], radii[2], slack}),
            vector_argument(weights[0]), vector_argument(weights[1]), vector_argument(weights[2])});
}

CLESPAN_DECL std::size_t volume_sweep::planes_per_group(std::size_t tiles, std::size_t depth,
                                                        std::size_t radius) const {
  const std::size_t at_once = op_->tuning().compute_units;
  std::size_t best = depth;
  std::size_t least_time = SIZE_MAX;
  for (std::size_t cuts = 1; cuts <= (std::min)(depth, 4 * at_once); ++cuts) {
    const std::size_t planes = divide_up(depth, cuts);
    const std::size_t time = divide_up(tiles * cuts, at_once) * (planes + (2 * radius) + 2);
    if (time < least_time) {
      least_time = time;
      best = planes;
    }
  }
  return best;
}

}  // namespace clespan::detail
