#pragma once

#include <clespan/engines/missing.hpp>
#include <clespan/engines/window.hpp>
#include <clespan/ops/filter/convolve.hpp>

namespace clespan::detail {

CLESPAN_DECL void convolve(call& user, const term& kernel, const filter_options& options) {
  const filter_call call = with_all_axes(user);
  const window area(user, "kernel", kernel, options.border);
  refuse_skip_nan(call.op, call.src, options);
  pixel_type work = facts(kernel.type()).is_real ? call.real_type() : call.sum_type();
  if (kernel.type() == pixel_type::float64) work = kernel.type();
  call.write_as(work, rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, area.program(work, work), options)
        .run("weigh_window", out, 5 * area.weights().size(),
             {reads(area.weights()), area.placed(window::facing::mirrored)}, stencil::tall_cell);
  });
}

CLESPAN_DECL void local_cross_correlation(call& user, const term& kernel,
                                          const filter_options& options) {
  const filter_call call = with_all_axes(user);
  const window area(user, "kernel", kernel, options.border);
  refuse_skip_nan(call.op, call.src, options);
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    stencil(call.op, call.src, area.program(out.type, out.type), options)
        .run("correlate_window", out, 5 * area.weights().size(),
             {reads(area.weights()), area.placed(window::facing::forward)}, stencil::tall_cell);
  });
}

}  // namespace clespan::detail
