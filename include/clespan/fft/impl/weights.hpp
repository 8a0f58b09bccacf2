#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/engines/reduction.hpp>
#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

/// A user's kernel as a plain buffer on the axes of the call's `src`. Along another axis the image
/// is its own border, so the kernel's planes add up.
inline array_ref kernel_for(const filter_call& call, std::string_view name, const term& kernel) {
  if (dense_bytes(kernel.extents(), 1) == 0) {
    fail<shape_error>(
        {call.op.name(), ": ", name, " of shape ", kernel.extents(), " has no pixels"});
  }
  const pixel_type real = real_type({call.src.type});
  array_ref weights = stored(call.op, convert(call.user->input(name, kernel), real));
  for (std::size_t axis = 0; axis < weights.extents.size(); ++axis) {
    if (call.user->extents()[axis] != 1 || weights.extents[axis] == 1) continue;
    dims extents = weights.extents;
    extents[axis] = 1;
    const array_ref sums = call.op.temporary(real, extents);
    reduction(call.op, weights, statistic::sum, axis, axis + 1).into(sums);
    weights = sums;
  }
  return reshape_of(weights, call.kept(std::span<const std::size_t>(weights.extents)));
}

/// As kernel_for(), scaled to sum to 1.
inline array_ref point_spread_for(const filter_call& call, const term& psf) {
  const operation& op = call.op;
  array_ref weights = kernel_for(call, "psf", psf);
  const double light = real_sum(op, weights);
  if (!std::isfinite(light) || light <= 0)
    fail<argument_error>({op.name(), ": psf sums to ", light, ", but must be positive and finite"});
  store(op, term(weights) / light, weights);
  return weights;
}

}  // namespace clespan::detail
