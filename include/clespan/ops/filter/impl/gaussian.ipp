#pragma once

#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/filter/gaussian.hpp>

namespace clespan::detail {

CLESPAN_DECL void gaussian_blur(const filter_call& call, axis_values sigma,
                                const filter_options& options) {
  std::vector<double> radii;
  for (const double each : sigma) radii.push_back(4 * checked_sigma(call.op, each));
  call.user->reaches(radii, options.border);
  blur(call.op, call.src, call.dst, call.kept(sigma), options);
}

}  // namespace clespan::detail
