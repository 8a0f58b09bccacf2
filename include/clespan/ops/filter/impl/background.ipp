#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/filter/background.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref blurred_input(const filter_call& call, axis_values sigma,
                                     const filter_options& options) {
  array_ref result = call.op.temporary(call.real_type(), call.src.extents);
  blur(call.op, call.src, result, call.kept(sigma), options);
  return result;
}

CLESPAN_DECL void difference_of_gaussian(const filter_call& call, axis_values sigma1,
                                         axis_values sigma2, const filter_options& options) {
  std::vector<double> radii = blur_radii(call.op, sigma1, options);
  const std::vector<double> others = blur_radii(call.op, sigma2, options);
  for (std::size_t axis = 0; axis < radii.size(); ++axis)
    radii[axis] = (std::max)(radii[axis], others[axis]);
  call.user->reaches(radii, options.border);
  const term first = blurred_input(call, sigma1, options);
  store(call.op, first - blurred_input(call, sigma2, options), call.dst);
}

CLESPAN_DECL void remove_background(const filter_call& call, binary how, axis_values sigma,
                                    const filter_options& options) {
  call.user->reaches(blur_radii(call.op, sigma, options), options.border);
  store(call.op, combine_as(call.real_type(), how, call.src, blurred_input(call, sigma, options)),
        call.dst);
}

}  // namespace clespan::detail
