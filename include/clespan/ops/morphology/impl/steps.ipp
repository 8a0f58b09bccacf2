#pragma once

#include <span>

#include <clespan/ops/morphology/steps.hpp>

namespace clespan::detail {

/// Calls `step(call, greatest, is_second)` for the one or two extremes that `what` is made of.
CLESPAN_DECL void run_steps(const filter_call& call, morphology what,
                            function_ref<void(const filter_call&, bool, bool)> step) {
  const bool greatest = what == morphology::dilate || what == morphology::close;
  if (what == morphology::erode || what == morphology::dilate) {
    step(call, greatest, false);
    return;
  }
  const array_ref between = call.op.temporary(call.src.type, call.src.extents);
  step({call.op, call.src, between}, greatest, false);
  step({call.op, between, call.dst}, !greatest, true);
}

CLESPAN_DECL void morph_gray(const filter_call& call, morphology what,
                             std::span<const double> radii, connectivity shape,
                             const filter_options& options) {
  run_steps(call, what, [&](const filter_call& part, bool greatest, bool) {
    filter_statistic(part, greatest ? local_statistic::maximum : local_statistic::minimum, radii,
                     shape, options);
  });
}

CLESPAN_DECL void morph_binary(const filter_call& call, morphology what,
                               std::span<const double> radii, connectivity shape,
                               const filter_options& options) {
  const array_ref mask = call.op.temporary(pixel_type::uint8, call.src.extents);
  store(call.op, term(call.src) != 0, mask, rounding::toward_zero);
  morph_gray({call.op, mask, call.dst}, what, radii, shape,
             {options.border, options.constant != 0 ? 1.0 : 0.0});
}

CLESPAN_DECL void morph_hat(const filter_call& call, morphology what, std::span<const double> radii,
                            connectivity shape, const filter_options& options) {
  const array_ref smooth = call.op.temporary(call.src.type, call.src.extents);
  morph_gray({call.op, call.src, smooth}, what, radii, shape, options);
  const term image = call.src;
  const term outline = smooth;
  store(call.op, what == morphology::open ? image - outline : outline - image, call.dst,
        rounding::to_nearest);
}

CLESPAN_DECL void morph_by_array(const filter_call& call, morphology what, const array_ref& array,
                                 const filter_options& options) {
  const window area(call.op, "footprint", array);
  run_steps(call, what, [&](const filter_call& part, bool greatest, bool is_second) {
    const auto fill = [&](const array_ref& out) {
      stencil(part.op, part.src, area.program(out.type, pixel_type::float32), options)
          .run("window_extreme", out, 5 * array.size(),
               {reads(area.weights()),
                area.placed(is_second ? window::facing::mirrored : window::facing::forward),
                cl_int{greatest}},
               stencil::tall_cell);
    };
    part.write_as(part.src.type, rounding::toward_zero, fill, area.weights());
  });
}

}  // namespace clespan::detail
