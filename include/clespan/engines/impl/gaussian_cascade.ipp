#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include <clespan/array/device_copy.hpp>
#include <clespan/engines/gaussian_cascade.hpp>
#include <clespan/engines/remap.hpp>

namespace clespan::detail {

CLESPAN_DECL axis_weights gaussian_weights(double sigma, std::size_t radius) {
  axis_weights weights((2 * radius) + 1, 1.0);
  double total = 1;
  for (std::size_t k = 1; k <= radius; ++k) {
    const double distance = static_cast<double>(k) / sigma;
    weights[radius - k] = weights[radius + k] = std::exp(-0.5 * distance * distance);
    total += 2 * weights[radius + k];
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

CLESPAN_DECL gaussian_cascade::gaussian_cascade(double sigma) {
  // With these two, what the gaps and the inner passes' ends do stays below a float's rounding.
  constexpr double sigma_for_gap = 0.9;
  constexpr double inner_span = 5.3;
  double span = std::floor(4 * sigma) + 0.5;
  for (std::size_t gap = std::bit_floor(static_cast<std::size_t>(sigma / 8));;
       gap = divide_up(gap, 8)) {
    const auto step = static_cast<double>(gap);
    const double smoothed = gap > 1 ? sigma_for_gap * step : 0;
    const double taps = (span / step) + 0.5;
    const auto radius = static_cast<std::size_t>(taps);
    axis_weights weights =
        gaussian_weights(std::sqrt((sigma * sigma) - (smoothed * smoothed)) / step, radius);
    // The outermost taps stand for only those of their pixels that lie within the span.
    weights.front() = weights.back() *= taps - std::floor(taps);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= total;
    passes_.push_back({gap, std::move(weights)});
    reach_ += gap * radius;
    if (gap == 1) return;
    sigma = smoothed;
    span = inner_span * sigma;
  }
}

CLESPAN_DECL bool gaussian_cascade::pays(std::size_t extent) const {
  constexpr std::size_t taps_for_a_pass = 40;  // what its traffic is worth
  std::size_t taps = 2 * taps_for_a_pass;
  for (const pass& each : passes_) taps += each.weights.size() + taps_for_a_pass;
  return extent > reach_ || (extent + (2 * reach_)) * taps < 2 * extent * extent;
}

CLESPAN_DECL array_ref gaussian_cascade::blur_columns(const operation& op, const array_ref& src,
                                                      const filter_options& options) const {
  const volume_extents size = op.volume_of(src);
  const std::size_t widest = passes_.front().gap;
  const dims padded{src.extents[0], divide_up(src.extents[1] + (2 * reach_), widest) * widest,
                    src.extents[2]};
  array_ref filled = op.temporary(pixel_type::float32, padded);
  array_ref spare = op.temporary(pixel_type::float32, padded);
  const std::size_t stretch = 4 * op.tuning().separable_stretch;
  op.run(op.build({&kernels::border_cl, &kernels::pad_columns_cl},
                  border_macros(options.border).type("SRC", src.type).set("STRETCH", stretch)),
         "pad_columns", padded[0] * padded[1] * divide_up(padded[2], stretch),
         {reads(src), writes(filled), size.width, size.height, op.volume_of(filled).height,
          static_cast<cl_int>(reach_), pixel_argument(pixel_type::float32, options.constant)});
  std::size_t spent = 0;  // of the border
  for (std::size_t pass = passes_.size(); pass-- > 0;) {
    const auto& each = passes_[pass];
    // Rows that lie a gap apart are neighbours in this shape.
    const dims folded{padded[0], padded[1] / each.gap, padded[2] * each.gap};
    const array_ref from = reshape_of(filled, folded);
    const separable_weights weights({{{1}, each.weights, {1}}}, xyz_of(folded), border::nearest);
    spent += each.weights.size() / 2 * each.gap;
    separable_filter(op, from, from.type, weights, {})
        .run_along_y(reshape_of(spare, folded), spent / each.gap);
    std::swap(filled, spare);
  }
  return box_of(filled, {0, reach_, 0}, src.extents, op.name());
}

CLESPAN_DECL array_ref gaussian_cascade::run(const operation& op, const array_ref& src,
                                             std::size_t axis,
                                             const filter_options& options) const {
  const std::size_t length = src.extents[axis];
  const std::size_t width = dense_strides(src.extents)[axis];
  const dims planes{src.size() / length / width, length, width};
  if (width == 1 && planes[0] > 1) {
    const auto transposed = [&](const array_ref& rows) {
      array_ref columns = op.temporary(rows.type, {rows.extents[1], rows.extents[0]});
      remap(op, rows, columns, transpose_map(rows.extents, 0, 1));
      return columns;
    };
    const array_ref blurred = run(op, transposed(reshape_of(src, {planes[0], length})), 0, options);
    return reshape_of(transposed(blurred), src.extents);
  }
  const array_ref all = reshape_of(src, planes);
  const array_ref blurred = op.temporary(pixel_type::float32, planes);
  // In parts, where the border would take much memory or a folded row would be too long.
  const std::size_t parts = 1 + (reach_ / length) + (width * passes_.front().gap >> 30U);
  const std::size_t cut = width >= parts ? 2 : 0;
  const std::size_t each = divide_up(planes[cut], parts);
  dims extents = planes;
  for (dims origin(3); origin[cut] < planes[cut]; origin[cut] += each) {
    extents[cut] = (std::min)(each, planes[cut] - origin[cut]);
    const array_ref part = op.input("src", box_of(all, origin, extents, op.name()));
    copy_pixels(op.line(), blur_columns(op, part, options),
                box_of(blurred, origin, extents, op.name()), op.name());
  }
  return reshape_of(blurred, src.extents);
}

}  // namespace clespan::detail
