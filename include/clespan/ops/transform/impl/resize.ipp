#pragma once

#include <cstddef>

#include <clespan/ops/transform/impl/samplings.hpp>

namespace clespan::detail {

CLESPAN_DECL sampling resize_sampling(const sampled_image& src, const dims& size,
                                      const resize_options& options) {
  sampling plan{size, {}, options.interpolation, {options.border, options.constant}};
  plan.smooths_by_gaussian = true;
  if (dense_bytes(size, 1) == 0) return plan;
  if (dense_bytes(src.extents, 1) == 0)
    fail<shape_error>({src.name, ": src of shape ", src.extents, " has no pixels"});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double step = lengths_of(src.extents)[axis] / lengths_of(size)[axis];
    plan.position.linear[axis][axis] = step;
    plan.position.shift[axis] = (step - 1) / 2;
    if (options.antialias) plan.shrinkage[axis] = step;
  }
  return plan;
}

CLESPAN_DECL void stretch_to(call& call, const dims& size, const resize_options& options) {
  resample(call, resize_sampling(call, size, options));
}

}  // namespace clespan::detail
