#pragma once

#include <clespan/engines/bit_mask.hpp>
#include <clespan/engines/missing.hpp>
#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/morphology/binary.hpp>
#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

CLESPAN_DECL void binary_morphology(const filter_call& call, morphology what, axis_values radius,
                                    connectivity shape, const filter_options& options) {
  const footprint area = declared_footprint(call, radius, shape, options.border, steps_in(what));
  refuse_skip_nan(call.op, call.src, options);
  if (bit_mask::suits(call.src, area, options.border)) {
    bit_mask bits(call.op, call.src);
    const bool dilates = what == morphology::dilate || what == morphology::close;
    bits.spread(area, dilates, options);
    if (steps_in(what) == 2) bits.spread(area, !dilates, options);
    call.write_as(pixel_type::uint8, rounding::toward_zero,
                  [&](const array_ref& out) { bits.unpack(out); });
    return;
  }
  const array_ref mask = call.op.temporary(pixel_type::uint8, call.src.extents);
  store(call.op, term(call.src) != 0, mask, rounding::toward_zero);
  morph_over({call.op, mask, call.dst}, what, area,
             {options.border, options.constant != 0 ? 1.0 : 0.0});
}

CLESPAN_DECL void binary_edge_detection(const filter_call& call) {
  call.user->reaches(1);
  filter_neighbors(call, {&kernels::neighbor_rules_cl, pixel_type::uint8}, "mark_edges",
                   rounding::toward_zero, {}, {neighbors_in(call, connectivity::sphere)});
}

CLESPAN_DECL void smooth_curvature(const filter_call& call, curvature_step step) {
  call.user->reaches(1);
  call.write_as(pixel_type::uint8, rounding::toward_zero, [&](const array_ref& out) {
    stencil(call.op, call.src, {&kernels::neighbor_rules_cl, out.type}, {border::constant})
        .run("smooth_curvature", out, 54, {cl_int{step == curvature_step::inf_sup}},
             stencil::tall_cell);
  });
}

}  // namespace clespan::detail
