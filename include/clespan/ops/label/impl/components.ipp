#pragma once

#include <clespan/engines/components.hpp>
#include <clespan/ops/label/components.hpp>

namespace clespan::detail {

CLESPAN_DECL void connected_component_labeling(const filter_call& call, connectivity neighbors) {
  call.user->needs_whole_image();
  label_components(call.op, call.src, call.dst, neighbors, call.user->frames());
}

}  // namespace clespan::detail
