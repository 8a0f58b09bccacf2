#pragma once

#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/morphology/spread.hpp>

namespace clespan::detail {

CLESPAN_DECL void spread_positive(const filter_call& call, spread rule, connectivity neighbors,
                                  const spread_options& options) {
  call.user->reaches(1);
  const array_ref flag = call.op.zeros(pixel_type::uint32, 1);
  const bool reports = options.changed != nullptr;
  filter_neighbors(call, {&kernels::neighbor_rules_cl, call.src.type}, "spread_positive",
                   rounding::toward_zero, {},
                   {neighbors_in(call, neighbors), cl_int{rule == spread::greatest_into_zeros},
                    cl_int{rule != spread::least}, cl_int{reports}, writes(flag)});
  if (reports) *options.changed = download<cl_uint>(call.op.line(), flag).front() != 0;
}

}  // namespace clespan::detail
