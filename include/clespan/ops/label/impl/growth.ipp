#pragma once

#include <clespan/engines/front.hpp>
#include <clespan/ops/label/growth.hpp>
#include <clespan/ops/label/impl/label_filter.hpp>

namespace clespan::detail {

CLESPAN_DECL void dilate_labels(const filter_call& call, int radius) {
  const cl_uint steps = checked_steps(call.op, "radius", radius);
  call.user->reaches(steps);
  write_grown(call, steps);
}

CLESPAN_DECL void extend_labeling_via_voronoi(const filter_call& call) {
  call.user->needs_whole_image();
  write_grown(call, every_step);
}

}  // namespace clespan::detail
