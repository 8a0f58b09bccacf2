#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <clespan/engines/separable.hpp>

namespace clespan::detail {

CLESPAN_DECL separable_weights::separable_weights(const std::array<axis_weights, 3>& along,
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

// After how many pixels the extended axis repeats; 0 if it does not.
CLESPAN_DECL std::int64_t separable_weights::period_of(border mode, std::int64_t length) {
  if (mode == border::reflect) return length == 1 ? 1 : 2 * length;
  if (mode == border::mirror) return length == 1 ? 1 : 2 * (length - 1);
  return mode == border::wrap ? length : 0;
}

CLESPAN_DECL separable_filter::separable_filter(const operation& op, const array_ref& src,
                                                pixel_type real, const separable_weights& weights,
                                                const filter_options& options)
    : op_(&op),
      src_(&src),
      weights_(&weights),
      options_(options),
      real_(real),
      size_(op.volume_of(src)),
      span_(op.tuning().separable_span),
      stretch_(op.tuning().separable_stretch),
      sweep_(op, real, options.border, 8),
      program_(&build()) {}

CLESPAN_DECL void separable_filter::run(const array_ref& dst) {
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

CLESPAN_DECL compiled_program& separable_filter::build() const {
  macros definitions = border_macros(options_.border);
  definitions.type("SRC", src_->type).type("REAL", real_);
  definitions.set("SPAN", span_).set("STRETCH", stretch_).set("HAS_TILES", has_tiles(0));
  definitions.set("TILE_WIDTH", tile_width).set("TILE_HEIGHT", tile_height);
  sweep_.define(definitions);
  return op_->build({&kernels::border_cl, &kernels::separable_cl, &kernels::sweep_cl}, definitions);
}

CLESPAN_DECL void separable_filter::sweep(const array_ref& dst) const {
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

CLESPAN_DECL std::size_t separable_filter::tile_bytes(cl_int radius) const {
  return tile_height * (tile_width + (2 * static_cast<std::size_t>(radius)) + 1) *
         facts(real_).bytes;
}

CLESPAN_DECL bool separable_filter::has_tiles(cl_int radius) const {
  constexpr std::size_t drivers_own_bytes = 256;
  return !op_->tuning().for_cpu && tile_bytes(0) + tile_bytes(radius) + drivers_own_bytes <=
                                       op_->device().info.local_memory_bytes;
}

CLESPAN_DECL argument separable_filter::fill_before(std::size_t axis) const {
  double fill = options_.constant;
  for (std::size_t earlier = 0; earlier < axis; ++earlier) fill *= weights_->total[earlier];
  return pixel_argument(real_, fill);
}

CLESPAN_DECL void separable_filter::filter_plane(const array_ref& dst) const {
  const triple xyz = xyz_of(dst.extents);
  op_->run(*program_, "filter_plane",
           divide_up(xyz[0], tile_width) * divide_up(xyz[1], tile_height) * xyz[2],
           {reads(*src_), writes(dst), size_.width, size_.height, reads(table_), weights_->first[1],
            weights_->radius[1], weights_->radius[0], fill_before(0),
            argument::of_local_memory(tile_bytes(weights_->radius[0]))});
}

CLESPAN_DECL void separable_filter::filter_rows(const array_ref& dst) const {
  const triple xyz = xyz_of(dst.extents);
  op_->run(
      *program_, "filter_rows", divide_up(xyz[0], stretch_) * xyz[1] * xyz[2],
      {reads(*src_), writes(dst), size_.width, reads(table_), weights_->radius[0], fill_before(0)});
}

CLESPAN_DECL void separable_filter::filter_columns(const array_ref& src, const array_ref& dst,
                                                   std::size_t axis) const {
  const triple xyz = xyz_of(dst.extents);
  const std::uint64_t step = axis == 1 ? xyz[0] : xyz[0] * xyz[1];
  const std::size_t stretches = divide_up(step, stretch_);
  op_->run(*program_, "filter_columns",
           divide_up(xyz[axis], span_) * stretches * (axis == 1 ? xyz[2] : 1),
           {reads(src), writes(dst), static_cast<cl_int>(xyz[axis]), step,
            static_cast<cl_uint>(stretches), reads(table_), weights_->first[axis],
            weights_->radius[axis], fill_before(axis)});
}

CLESPAN_DECL void filter_separably(const operation& op, const array_ref& src, const array_ref& dst,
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
