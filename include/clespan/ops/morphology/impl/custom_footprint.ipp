#pragma once

#include <clespan/engines/window.hpp>
#include <clespan/ops/morphology/custom_footprint.hpp>
#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

// The second step mirrors the footprint, or a lopsided one would shift the image.
CLESPAN_DECL void morphology_by_array(call& user, morphology what, const term& footprint,
                                      const filter_options& options) {
  const filter_call call = with_all_axes(user);
  const window area(user, "footprint", footprint, options.border, steps_in(what));
  run_steps(call, what, [&](const filter_call& part, bool greatest, bool is_second) {
    part.write_as(part.src.type, rounding::toward_zero, [&](const array_ref& out) {
      stencil(part.op, part.src, area.program(out.type, pixel_type::float32), options)
          .run("window_extreme", out, 5 * area.weights().size(),
               {reads(area.weights()),
                area.placed(is_second ? window::facing::mirrored : window::facing::forward),
                cl_int{greatest}},
               stencil::tall_cell);
    });
  });
}

}  // namespace clespan::detail
