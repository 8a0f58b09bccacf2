#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/kernels/filter.hpp>
#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/filter/sweep.hpp>
#include <clespan/ops/pointwise/map.hpp>

namespace clespan::detail {

/// An odd number of weights, the middle one on the pixel itself and the last furthest up the axis.
using axis_weights = std::vector<double>;

/// The weights of a separable filter along x, y and z, one list after another.
struct separable_weights {
  std::vector<double> values;
  std::array<cl_int, 3> first{};
  std::array<cl_int, 3> radius{};  // an axis has 2 * radius + 1 weights
  std::array<double, 3> total{};

  /// Taps that reach past both ends of an axis read the same pixels as nearer ones, and are folded
  /// into those: a huge filter costs no more than the extent.
  CLESPAN_HOST_CONTROL separable_weights(const std::array<axis_weights, 3>& along,
                                         const triple& extents, border mode) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto length = static_cast<std::int64_t>(extents[axis]);
      const auto reach = static_cast<std::int64_t>(along[axis].size() / 2);
      const std::int64_t period = period_of(mode, length);
      const std::int64_t limit =
          period > 0 ? period / 2 : length - (mode != border::constant ? 1 : 0);
      const std::int64_t kept = (std::min)(reach, limit);
      const std::size_t start = values.size();
      values.resize(start + static_cast<std::size_t>((2 * kept) + 1));
      std::int64_t offset = -reach;
      for (const double weight : along[axis]) {
        std::int64_t tap = period > 0 ? offset % period : std::clamp(offset, -kept, kept);
        if (tap > kept) tap -= period;
        if (tap < -kept) tap += period;
        values[start + static_cast<std::size_t>(tap + kept)] += weight;
        total[axis] += weight;
        ++offset;
      }
      first[axis] = static_cast<cl_int>(start);
      radius[axis] = static_cast<cl_int>(kept);
    }
  }

  /// Whether an axis needs a pass.
  [[nodiscard]] bool changes(std::size_t axis) const {
    return radius[axis] > 0 || std::abs(total[axis] - 1) > 1e-12;
  }

 private:
  // After how many pixels the extended axis repeats; 0 if it does not.
  static std::int64_t period_of(border mode, std::int64_t length) {
    if (mode == border::reflect) return length == 1 ? 1 : 2 * length;
    if (mode == border::mirror) return length == 1 ? 1 : 2 * (length - 1);
    return mode == border::wrap ? length : 0;
  }
};

/// The passes of a separable filter over one array, in real arithmetic.
class separable_filter {
 public:
  CLESPAN_HOST_CONTROL separable_filter(const operation& op, const array_ref& src, pixel_type real,
                                        const separable_weights& weights,
                                        const filter_options& options)
      : op_(&op),
        src_(&src),
        weights_(&weights),
        options_(options),
        real_(real),
        size_(op.volume_of(src)),
        span_(op.tuning().for_cpu ? 8 : 16),
        stretch_(op.tuning().for_cpu ? 1024 : op.tuning().group),
        sweep_(op, real, options.border, 8),
        program_(&build()) {}

  /// Fills a plain buffer of the real type.
  CLESPAN_HOST_CONTROL void run(const array_ref& dst) {
    if (sweep_.suits(size_, weights_->radius)) {
      sweep(dst);
      return;
    }
    table_ = upload_reals(*op_, real_, weights_->values);
    const bool tiled = fits_tiles();
    const bool along_y = !tiled && weights_->changes(1);
    const bool along_z = weights_->changes(2);
    // The passes alternate between two buffers, and must end in dst.
    const array_ref spare = along_y || along_z ? op_->temporary(real_, dst.extents) : dst;
    const array_ref* filled = along_y != along_z ? &spare : &dst;
    const array_ref* next = along_y != along_z ? &dst : &spare;
    if (tiled) {
      filter_plane(*filled);
    } else {
      filter_rows(*filled);
    }
    if (along_y) {
      filter_columns(*filled, *next, 1);
      std::swap(filled, next);
    }
    if (along_z) filter_columns(*filled, *next, 2);
  }

 private:
  static constexpr std::size_t tile_width = 128;
  static constexpr std::size_t tile_height = 32;

  [[nodiscard]] CLESPAN_HOST_CONTROL compiled_program& build() const {
    macros definitions = border_macros(options_.border);
    definitions.type("SRC", src_->type).type("REAL", real_);
    definitions.set("SPAN", span_).set("STRETCH", stretch_).set("HAS_TILES", has_tiles(0));
    definitions.set("TILE_WIDTH", tile_width).set("TILE_HEIGHT", tile_height);
    sweep_.define(definitions);
    return op_->build({&kernels::border_cl, &kernels::separable_cl, &kernels::sweep_cl},
                      definitions);
  }

  void sweep(const array_ref& dst) const {
    std::array<volume_sweep::tap_weights, 3> taps{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto first = static_cast<std::size_t>(weights_->first[axis]);
      const auto last = 2 * static_cast<std::size_t>(weights_->radius[axis]);
      for (std::size_t k = 0; k <= last; ++k) {
        taps[axis][axis == 2 ? last - k : k] = static_cast<float>(weights_->values[first + k]);
      }
    }
    sweep_.run(*program_, *src_, dst, weights_->radius, taps);
  }

  [[nodiscard]] std::size_t tile_bytes(cl_int radius) const {
    return tile_height * (tile_width + (2 * static_cast<std::size_t>(radius)) + 1) *
           facts(real_).bytes;
  }

  [[nodiscard]] bool has_tiles(cl_int radius) const {
    constexpr std::size_t drivers_own_bytes = 256;
    return !op_->tuning().for_cpu && tile_bytes(0) + tile_bytes(radius) + drivers_own_bytes <=
                                         op_->device().info.local_memory_bytes;
  }

  // Most of a tile would be wasted on a single row.
  [[nodiscard]] bool fits_tiles() const {
    return size_.height > 1 && has_tiles(weights_->radius[0]);
  }

  [[nodiscard]] argument fill_before(std::size_t axis) const {
    double fill = options_.constant;
    for (std::size_t earlier = 0; earlier < axis; ++earlier) fill *= weights_->total[earlier];
    return pixel_argument(real_, fill);
  }

  void filter_plane(const array_ref& dst) const {
    const triple xyz = xyz_of(dst.extents);
    op_->run(*program_, "filter_plane",
             divide_up(xyz[0], tile_width) * divide_up(xyz[1], tile_height) * xyz[2],
             {reads(*src_), writes(dst), size_.width, size_.height, reads(table_),
              weights_->first[1], weights_->radius[1], weights_->radius[0], fill_before(0),
              argument::of_local_memory(tile_bytes(weights_->radius[0]))});
  }

  void filter_rows(const array_ref& dst) const {
    const triple xyz = xyz_of(dst.extents);
    op_->run(*program_, "filter_rows", divide_up(xyz[0], stretch_) * xyz[1] * xyz[2],
             {reads(*src_), writes(dst), size_.width, reads(table_), weights_->radius[0],
              fill_before(0)});
  }

  void filter_columns(const array_ref& src, const array_ref& dst, std::size_t axis) const {
    const triple xyz = xyz_of(dst.extents);
    const std::uint64_t step = axis == 1 ? xyz[0] : xyz[0] * xyz[1];
    const std::size_t stretches = divide_up(step, stretch_);
    op_->run(*program_, "filter_columns",
             divide_up(xyz[axis], span_) * stretches * (axis == 1 ? xyz[2] : 1),
             {reads(src), writes(dst), static_cast<cl_int>(xyz[axis]), step,
              static_cast<cl_uint>(stretches), reads(table_), weights_->first[axis],
              weights_->radius[axis], fill_before(axis)});
  }

  const operation* op_;
  const array_ref* src_;
  const separable_weights* weights_;
  filter_options options_;
  pixel_type real_;
  volume_extents size_;
  std::size_t span_;     // outputs along the filtered axis for each item
  std::size_t stretch_;  // pixels along x for each work-group
  volume_sweep sweep_;
  compiled_program* program_;
  array_ref table_;
};

/// Filters the plain buffer `src` into any array of its shape, rounding once, at the end.
CLESPAN_HOST_CONTROL inline void filter_separably(const operation& op, const array_ref& src,
                                                  const array_ref& dst,
                                                  const std::array<axis_weights, 3>& along_xyz,
                                                  const filter_options& options) {
  if (src.size() == 0) return;
  const separable_weights weights(along_xyz, xyz_of(src.extents), options.border);
  if (!weights.changes(0) && !weights.changes(1) && !weights.changes(2) &&
      !facts(dst.type).is_real) {
    convert_pixels(op, src, dst, rounding::to_nearest);  // keeps all the bits of wide integers
    return;
  }
  const pixel_type real = op.working_real(src.type, dst.type);
  separable_filter filter(op, src, real, weights, options);
  if (dst.type == real) {
    op.write(dst, {&src}, [&](const array_ref& out) { filter.run(out); });
    return;
  }
  const array_ref exact = op.temporary(real, dst.extents);
  filter.run(exact);
  convert_pixels(op, exact, dst, rounding::to_nearest);
}

}  // namespace clespan::detail
