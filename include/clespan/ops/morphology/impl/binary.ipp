#pragma once

#include <clespan/ops/morphology/binary.hpp>

namespace clespan::detail {

CLESPAN_DECL void mark_edges(const filter_call& call) {
  filter_neighbors(call, {&kernels::neighbor_rules_cl, pixel_type::uint8}, "mark_edges",
                   rounding::toward_zero, {}, {neighbors_in(call.src, connectivity::sphere)});
}

CLESPAN_DECL void smooth_curvature(const filter_call& call, curvature_step step) {
  call.write_as(pixel_type::uint8, rounding::toward_zero, [&](const array_ref& out) {
    stencil(call.op, call.src, {&kernels::neighbor_rules_cl, out.type}, {border::constant})
        .run("smooth_curvature", out, 54, {cl_int{step == curvature_step::inf_sup}},
             stencil::tall_cell);
  });
}

}  // namespace clespan::detail
