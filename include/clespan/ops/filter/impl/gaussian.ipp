#pragma once

#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/filter/gaussian.hpp>

namespace clespan::detail {

CLESPAN_DECL void gaussian_blur(const filter_call& call, axis_values sigma,
                                const filter_options& options) {
  call.user->reaches(blur_radii(call.op, sigma, options), options.border);
  blur(call.op, call.src, call.dst, call.kept(sigma), options);
}

}  // namespace clespan::detail
