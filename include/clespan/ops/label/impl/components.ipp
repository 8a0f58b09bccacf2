#pragma once

#include <clespan/engines/components.hpp>
#include <clespan/ops/label/components.hpp>

namespace clespan::detail {

CLESPAN_DECL void connected_component_labeling(const filter_call& call, connectivity neighbors) {
  call.user->needs_whole_image();
  label_components(call.op, call.src, call.dst, neighbors, call.user->frames());
}

CLESPAN_DECL void label_by_value(const filter_call& call, const label_by_value_options& options) {
  call.user->needs_whole_image();
  const int axes = options.connectivity.value(call.op.name());
  if (axes < 1 || axes > 3) {
    fail<argument_error>({call.op.name(), ": connectivity is ", axes, ", but must be 1, 2 or 3"});
  }
  label_equal_values(call.op, call.src, options.background, call.dst, axes, call.user->frames());
}

}  // namespace clespan::detail
