#pragma once

#include <clespan/ops/filter/convolve.hpp>

namespace clespan::detail {

CLESPAN_DECL void filter_convolve(const filter_call& call, const array_ref& kernel,
                                  const filter_options& options) {
  const window area(call.op, "kernel", kernel);
  pixel_type work = facts(kernel.type).is_real ? call.real_type() : call.sum_type();
  if (kernel.type == pixel_type::float64) work = kernel.type;
  const auto fill = [&](const array_ref& out) {
    stencil(call.op, call.src, area.program(work, work), options)
        .run("weigh_window", out, 5 * kernel.size(),
             {reads(area.weights()), area.placed(window::facing::mirrored)}, stencil::tall_cell);
  };
  call.write_as(work, rounding::to_nearest, fill, area.weights());
}

CLESPAN_DECL void filter_correlation(const filter_call& call, const array_ref& kernel,
                                     const filter_options& options) {
  const window area(call.op, "kernel", kernel);
  const auto fill = [&](const array_ref& out) {
    stencil(call.op, call.src, area.program(out.type, out.type), options)
        .run("correlate_window", out, 5 * kernel.size(),
             {reads(area.weights()), area.placed(window::facing::forward)}, stencil::tall_cell);
  };
  call.write_as(call.real_type(), rounding::to_nearest, fill, area.weights());
}

}  // namespace clespan::detail
