#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/engines/block_means.hpp>
#include <clespan/ops/transform/impl/samplings.hpp>
#include <clespan/ops/transform/resize.hpp>

namespace clespan::detail {

CLESPAN_DECL sampling resize_sampling(const sampled_image& src, const dims& size,
                                      const resize_options& options) {
  sampling plan{size, {}, options.interpolation, {options.border, options.constant}};
  gaussian_smoothing gaussian{{}, {options.border, options.constant}};
  if (dense_bytes(size, 1) == 0) return plan;
  if (dense_bytes(src.extents, 1) == 0)
    fail<shape_error>({src.name, ": src of shape ", src.extents, " has no pixels"});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double step = lengths_of(src.extents)[axis] / lengths_of(size)[axis];
    plan.position.linear[axis][axis] = step;
    plan.position.shift[axis] = (step - 1) / 2;
    if (options.antialias) gaussian.sigma[axis] = (std::max)(step - 1, 0.0) / 2;
  }
  plan.gaussian = gaussian;
  return plan;
}

CLESPAN_DECL sampling rescale_sampling(const sampled_image& src, axis_values scale,
                                       const resize_options& options) {
  require_lengths(src.name, "scale", scale);
  dims size = src.extents;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const double length = static_cast<double>(size[axis]) * scale[axis];
    size[axis] = covering_extent(src.name, length < 1 ? length : std::rint(length));
  }
  return resize_sampling(src, size, options);
}

CLESPAN_DECL void stretch_to(call& call, const dims& size, const resize_options& options) {
  resample(call, resize_sampling(call, size, options));
}

CLESPAN_DECL void rescale(call& call, axis_values scale, const resize_options& options) {
  resample(call, rescale_sampling(call, scale, options));
}

CLESPAN_DECL void downscale_local_mean(call& call, std::span<const std::int64_t> factors) {
  call.depends_on_position();
  const block_grid grid(call.op.name(), call.extents(), factors);
  const array_ref& dst = call.dst(grid.counts);
  average_blocks(call.op, call.src(), grid.block, dst);
}

}  // namespace clespan::detail
