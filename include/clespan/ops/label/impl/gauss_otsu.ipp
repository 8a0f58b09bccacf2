#pragma once

#include <clespan/engines/components.hpp>
#include <clespan/ops/label/gauss_otsu.hpp>
#include <clespan/ops/label/impl/outline.hpp>

namespace clespan::detail {

CLESPAN_DECL void gauss_otsu_labeling(const filter_call& call, axis_values outline_sigma) {
  call.user->needs_whole_image();
  const array_ref mask = outline_mask(call.op, blurred_source(call, outline_sigma));
  label_components(call.op, mask, call.dst, connectivity::box);
}

}  // namespace clespan::detail
