#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/filter/border.hpp>

namespace clespan::detail {

/// Launches kernels/filter/sweep.cl, which filters a volume along all axes in one pass.
class volume_sweep {
 public:
  using tap_weights = std::array<float, 17>;

  /// `work` is the type that the filter computes in. A `reach` of 4 takes radii up to that; 8 also
  /// takes that one on all axes, a Gaussian of sigma 2; and 0 takes none.
  CLESPAN_HOST_CONTROL volume_sweep(const operation& op, pixel_type work, border mode, cl_int reach)
      : op_(&op), reach_(reach) {
    // An item holds some 200 values, which other GPUs may spill. A CPU is here only to test.
    const device_info& info = op.device().info;
    const bool has_registers = info.type == device_type::cpu || info.platform == "Oclgrind" ||
                               info.platform == "NVIDIA CUDA";
    if (has_registers && reach > 0 && op.tuning().group >= 64 && info.local_memory_bytes >= 32768 &&
        facts(work).bytes <= 4 && mode != border::constant) {
      width_ = op.tuning().group >= 256 ? 64 : 32;
    }
  }

  void define(macros& definitions) const {
    definitions.set("SWEEP_WIDTH", width_).set("SWEEP_REACH", reach_);
  }

  /// Whether run() takes these radii, along x, y and z, and gains by it.
  [[nodiscard]] bool suits(const volume_extents& size, const std::array<cl_int, 3>& radii) const {
    return width_ > 0 && radii[2] > 0 && size.height > 1 &&
           (widest(radii) <= 4 || radii == std::array{reach_, reach_, reach_}) &&
           std::int64_t{size.width} * size.height <= INT32_MAX;
  }

  /// The weights along z are reversed.
  CLESPAN_HOST_CONTROL void run(compiled_program& program, const array_ref& src,
                                const array_ref& dst, const std::array<cl_int, 3>& radii,
                                const std::array<tap_weights, 3>& weights = {}) const {
    const volume_extents size = op_->volume_of(src);
    const triple xyz = xyz_of(src.extents);
    const std::size_t height = results_per_item * op_->tuning().group / width_;
    const std::size_t tiles = divide_up(xyz[0], width_) * divide_up(xyz[1], height);
    const cl_int radius = widest(radii);
    const std::size_t planes = planes_per_group(tiles, xyz[2], static_cast<std::size_t>(radii[2]));
    const char* narrow = radius <= 2 && reach_ == 4 ? "sweep_within_2" : "sweep_within_4";
    op_->run(
        program, radius <= 4 ? narrow : "sweep_at_8", tiles * divide_up(xyz[2], planes),
        {reads(src), writes(dst),
         vector_argument(
             std::array{size.width, size.height, size.depth, static_cast<cl_int>(planes)}),
         vector_argument(std::array{radii[0], radii[1], radii[2], cl_int{0}}),
         vector_argument(weights[0]), vector_argument(weights[1]), vector_argument(weights[2])});
  }

 private:
  static constexpr std::size_t results_per_item = 8;

  static cl_int widest(const std::array<cl_int, 3>& radii) {
    return (std::max)({radii[0], radii[1], radii[2]});
  }

  /// Cutting the depth fills the device more evenly, but each cut reads a border again.
  [[nodiscard]] std::size_t planes_per_group(std::size_t tiles, std::size_t depth,
                                             std::size_t radius) const {
    const std::size_t at_once = op_->device().info.compute_units;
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

  const operation* op_;
  cl_int reach_;
  std::size_t width_ = 0;  // of a tile; 0 if there is no sweep
};

}  // namespace clespan::detail
