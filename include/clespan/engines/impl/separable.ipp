#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <span>
#include <string_view>

#include <clespan/engines/average.hpp>
#include <clespan/engines/missing.hpp>
#include <clespan/engines/separable.hpp>
#include <clespan/frame/call.hpp>

namespace clespan::detail {

CLESPAN_DECL separable_weights::separable_weights(const std::array<axis_weights, 3>& along,
                                                  const triple& extents, border mode,
                                                  const axis_origins& origins) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto count = static_cast<std::int64_t>(along[axis].size());
    const bool folds = count > (2 * folded_radius(count, extents[axis], mode)) + 1;
    const auto tap = [&](std::int64_t k) {
      const std::int64_t offset = k - (count / 2) - origins[axis];
      return static_cast<cl_int>(folds ? folded_offset(offset, extents[axis], mode) : offset);
    };
    for (std::int64_t k = 0; k < count; ++k) {
      radius[axis] = (std::max)(radius[axis], -tap(k));
      after[axis] = (std::max)(after[axis], tap(k));
    }
    const std::size_t start = values.size();
    values.resize(start + taps(axis));
    std::int64_t k = 0;
    for (const double weight : along[axis]) {
      const cl_int place = radius[axis] + tap(k++);
      values[start + static_cast<std::size_t>(place)] += weight;
    }
    const std::span own = std::span(values).subspan(start);
    total[axis] = std::accumulate(own.begin(), own.end(), 0.0);
    if (std::abs(total[axis] - 1) < 1e-9) {  // meant to be 1, but for the rounding of many terms
      for (double& weight : own) weight /= total[axis];
      total[axis] = 1;
    }
    first[axis] = static_cast<cl_int>(start);
  }
}

// Each addition is off by up to half a unit, and by less while the sum is small. Equal weights
// make the same error again and again, while those of others mostly cancel.
CLESPAN_DECL cl_int separable_weights::flat_slack() const {
  const auto is_negative = [](double weight) { return weight < 0; };
  if (total != std::array{1.0, 1.0, 1.0} || std::any_of(values.begin(), values.end(), is_negative))
    return 0;
  const auto all = static_cast<double>(values.size());
  const bool repeats = std::adjacent_find(values.begin(), values.end(), [](double a, double b) {
                         return a == b && a < 1;
                       }) != values.end();
  return static_cast<cl_int>(4 + (repeats ? all / 2 : (2 * std::sqrt(all)) + (all / 64)));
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
      span_(src.size() < op.tuning().specialised_pixels && weights.values.size() < 100
                ? op.tuning().short_separable_span
                : op.tuning().separable_span),
      stretch_(op.tuning().separable_stretch),
      tile_width_(op.tuning().plane_tile_width),
      tile_height_(op.tuning().plane_tile_height) {}

CLESPAN_DECL void separable_filter::run(const array_ref& dst) {
  const cl_int slack = weights_->flat_slack();
  if (sweep_of(true).pays()) {
    sweep(true, dst, slack);
    return;
  }
  table_ = upload_reals(*op_, real_, weights_->values);
  const bool along_z = weights_->changes(2);
  const bool tiled = fits_tiles() && (weights_->changes(0) || weights_->changes(1) || !along_z);
  const bool along_y = !tiled && weights_->changes(1);
  const bool along_x = tiled || weights_->changes(0) || (!along_y && !along_z);
  // The passes alternate between two buffers, and must end in dst.
  const int passes = int{along_x} + int{along_y} + int{along_z};
  const array_ref spare = passes > 1 ? op_->temporary(real_, dst.extents) : dst;
  const array_ref& planes = along_z ? spare : dst;
  const array_ref& rows = along_y != along_z ? spare : dst;
  if (tiled && sweep_of(false).pays()) {
    sweep(false, rows, 0);
  } else if (tiled) {
    filter_plane(rows, along_z ? 0 : slack);
  } else if (along_x) {
    filter_rows(rows, passes > 1 ? 0 : slack);
  }
  const array_ref& across = along_x ? rows : *src_;
  if (along_y) filter_columns(across, planes, 1, along_z ? 0 : slack);
  if (along_z) filter_columns(along_y ? planes : across, dst, 2, slack);
}

CLESPAN_DECL void separable_filter::run_differences(const array_ref& dst, std::size_t axis) {
  table_ = upload_reals(*op_, real_, weights_->values);
  takes_differences_ = true;
  if (axis == 0) {
    filter_rows(dst, 0);
  } else {
    filter_columns(*src_, dst, axis, 0);
  }
}

CLESPAN_DECL void separable_filter::run_along_y(const array_ref& dst, std::size_t margin) {
  table_ = upload_reals(*op_, real_, weights_->values);
  filter_columns(*src_, dst, 1, weights_->flat_slack(), margin);
}

CLESPAN_DECL void separable_filter::launch(std::string_view kernel, pixel_type from, work size,
                                           std::initializer_list<argument> arguments) const {
  macros definitions = border_macros(options_.border);
  definitions.type("SRC", src_->type).type("FROM", from).type("REAL", real_);
  const bool all_odd = (weights_->taps(0) & weights_->taps(1) & weights_->taps(2) & 1U) != 0;
  definitions.set("EVEN_TAPS", !all_odd).set("DIFFERENCES", takes_differences_);
  definitions.set("SPAN", span_).set("STRETCH", stretch_).set(text({"WITH_", kernel}), 1);
  definitions.set("TILE_WIDTH", tile_width_).set("TILE_HEIGHT", tile_height_);
  op_->run(
      op_->build({&kernels::border_cl, &kernels::settle_cl, &kernels::separable_cl}, definitions),
      kernel, size, arguments);
}

CLESPAN_DECL volume_sweep separable_filter::sweep_of(bool along_z) const {
  const auto [x, y, z] = weights_->radius;
  const bool is_centred = weights_->radius == weights_->after;
  // Only in tiles do the other kernels take y before x, and so round as a sweep does.
  return {*op_,
          *src_,
          fits_tiles() && is_centred ? real_ : pixel_type::float64,
          options_.border,
          {x, y, along_z ? z : 0}};
}

CLESPAN_DECL void separable_filter::sweep(bool along_z, const array_ref& dst, cl_int slack) const {
  std::array<volume_sweep::tap_weights, 3> taps{{{}, {}, {1}}};
  for (std::size_t axis = 0; axis < (along_z ? 3U : 2U); ++axis) {
    const auto first = static_cast<std::size_t>(weights_->first[axis]);
    const std::size_t last = weights_->taps(axis) - 1;
    for (std::size_t k = 0; k <= last; ++k) {
      taps[axis][axis == 2 ? last - k : k] = static_cast<float>(weights_->values[first + k]);
    }
  }
  sweep_of(along_z).weigh(dst, taps, slack);
}

CLESPAN_DECL std::size_t separable_filter::tile_bytes(std::size_t taps) const {
  return tile_height_ * (tile_width_ + taps) * facts(real_).bytes;
}

CLESPAN_DECL bool separable_filter::has_tiles(std::size_t taps) const {
  return !op_->tuning().for_cpu && tile_bytes(1) + tile_bytes(taps) <= op_->tuning().tile_room;
}

CLESPAN_DECL std::size_t separable_filter::row_tile_width() const {
  const std::size_t width = op_->tuning().group / tile_height_ * span_;
  return has_tiles(1) && width <= tile_width_ ? width : 0;
}

CLESPAN_DECL argument separable_filter::fill_before(std::size_t axis) const {
  double fill = options_.constant;
  for (std::size_t earlier = 0; earlier < axis; ++earlier) fill *= weights_->total[earlier];
  return pixel_argument(real_, fill);
}

CLESPAN_DECL void separable_filter::filter_plane(const array_ref& dst, cl_int slack) const {
  const triple xyz = xyz_of(dst.extents);
  const std::uint64_t steps =
      tile_height_ *
      (((tile_width_ + weights_->taps(0)) * weights_->taps(1)) + (tile_width_ * weights_->taps(0)));
  const axis_window x = weights_->window(0);
  const axis_window y = weights_->window(1);
  launch("filter_plane", src_->type,
         {divide_up(xyz[0], tile_width_) * divide_up(xyz[1], tile_height_) * xyz[2], steps},
         {reads(*src_), writes(dst), size_.width, size_.height, reads(table_), weights_->first[1],
          y.before, y.size() - 1, x.before, x.size() - 1, fill_before(0), slack,
          argument::of_local_memory(tile_bytes(weights_->taps(0)))});
}

CLESPAN_DECL void separable_filter::filter_rows(const array_ref& dst, cl_int slack) const {
  const triple xyz = xyz_of(dst.extents);
  const std::uint64_t rows = xyz[1] * xyz[2];
  const axis_window window = weights_->window(0);
  if (const std::size_t width = row_tile_width(); width > 0 && rows >= tile_height_ / 2) {
    launch("filter_row_tiles", src_->type,
           {divide_up(xyz[0], width) * divide_up(rows, tile_height_),
            width * tile_height_ * weights_->taps(0)},
           {reads(*src_), writes(dst), size_.width, rows, reads(table_), window.before,
            window.size() - 1, fill_before(0), slack});
    return;
  }
  launch("filter_rows", src_->type,
         {divide_up(xyz[0], stretch_) * xyz[1] * xyz[2],
          (std::min)(stretch_, xyz[0]) * weights_->taps(0)},
         {reads(*src_), writes(dst), size_.width, reads(table_), window.before, window.size() - 1,
          fill_before(0), slack});
}

CLESPAN_DECL void separable_filter::filter_columns(const array_ref& src, const array_ref& dst,
                                                   std::size_t axis, cl_int slack,
                                                   std::size_t margin) const {
  const triple xyz = xyz_of(dst.extents);
  const std::uint64_t step = axis == 1 ? xyz[0] : xyz[0] * xyz[1];
  const std::size_t stretches = divide_up(step, stretch_);
  const std::size_t spans = divide_up(xyz[axis] - (2 * margin), span_);
  launch("filter_columns", src.type,
         {spans * stretches * (axis == 1 ? xyz[2] : 1), span_ * stretch_ * weights_->taps(axis)},
         {reads(src), writes(dst), static_cast<cl_int>(xyz[axis]), step,
          static_cast<cl_uint>(stretches), reads(table_), weights_->first[axis],
          weights_->window(axis).before, weights_->window(axis).size() - 1, fill_before(axis),
          reads(*src_), slack, cl_int{sweep_of(true).is_possible()}, static_cast<cl_int>(margin),
          static_cast<cl_uint>(spans)});
}

CLESPAN_DECL void filter_separably(const operation& op, const array_ref& src, const array_ref& dst,
                                   const std::array<axis_weights, 3>& along_xyz,
                                   const filter_options& options, const axis_origins& origins) {
  refuse_axis_borders(op.name(), options.borders);
  if (src.size() == 0) return;
  const separable_weights weights(along_xyz, xyz_of(src.extents), options.border, origins);
  if (!weights.changes(0) && !weights.changes(1) && !weights.changes(2) &&
      !facts(dst.type).is_real) {
    convert_pixels(op, src, dst, rounding::to_nearest);  // keeps all the bits of wide integers
    return;
  }
  const pixel_type real = op.working_real(src.type, dst.type);
  const auto filter = [&](const array_ref& from, const array_ref& into,
                          const filter_options& edge) {
    separable_filter(op, from, real, weights, edge).run(into);
  };
  if (skips_nan(src, options)) {
    store(op, average_without_nan(op, src, real, options, weights.flat_slack(), filter), dst);
    return;
  }
  write_averages(op, src, dst, real, [&](const array_ref& out) { filter(src, out, options); });
}

CLESPAN_DECL void filter_differences(const operation& op, const array_ref& src,
                                     const array_ref& dst, std::size_t axis,
                                     const axis_weights& weights, cl_int origin,
                                     const filter_options& options) {
  if (src.size() == 0) return;
  std::array<axis_weights, 3> along{{{1}, {1}, {1}}};
  axis_origins origins{};
  along.at(axis) = weights;
  origins.at(axis) = origin;
  const separable_weights folded(along, xyz_of(src.extents), options.border, origins);
  separable_filter(op, src, dst.type, folded, options).run_differences(dst, axis);
}

}  // namespace clespan::detail
