#pragma once

#include <clespan/engines/label_index.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/ops/label/edges.hpp>

namespace clespan::detail {

CLESPAN_DECL void mark_label_edges(const filter_call& call, bool keeps_labels) {
  call.user->reaches(1);
  if (keeps_labels && most_labels(call.dst.type) < most_labels(call.src.type)) {
    require_label_fits(call.op, label_index(call.op, call.src).highest(), call.dst.type);
  }
  filter_neighbors(call,
                   {&kernels::label_edges_cl, keeps_labels ? call.src.type : pixel_type::uint8},
                   "mark_label_edges", rounding::toward_zero, {},
                   {neighbors_in(call, connectivity::sphere), cl_int{keeps_labels}, cl_int{0}});
}

}  // namespace clespan::detail
