#pragma once

#include <clespan/ops/morphology/grayscale.hpp>
#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

CLESPAN_DECL void grayscale_morphology(const filter_call& call, morphology what, axis_values radius,
                                       connectivity shape, const filter_options& options) {
  morph_over(call, what, declared_footprint(call, radius, shape, options.border, steps_in(what)),
             options);
}

CLESPAN_DECL void hat(const filter_call& call, morphology what, axis_values radius,
                      connectivity shape, const filter_options& options) {
  const footprint area = declared_footprint(call, radius, shape, options.border, steps_in(what));
  const array_ref smooth = call.op.temporary(call.src.type, call.src.extents);
  morph_over({call.op, call.src, smooth}, what, area, options);
  const term image = call.src;
  const term outline = smooth;
  store(call.op, what == morphology::open ? image - outline : outline - image, call.dst);
}

}  // namespace clespan::detail
