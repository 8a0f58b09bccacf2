#pragma once

#include <clespan/ops/morphology/impl/steps.hpp>

namespace clespan::detail {

CLESPAN_DECL int steps_in(morphology what) {
  return what == morphology::erode || what == morphology::dilate ? 1 : 2;
}

CLESPAN_DECL void run_steps(const filter_call& call, morphology what,
                            function_ref<void(const filter_call&, bool, bool)> step) {
  const bool greatest = what == morphology::dilate || what == morphology::close;
  if (steps_in(what) == 1) {
    step(call, greatest, false);
    return;
  }
  const array_ref between = call.op.temporary(call.src.type, call.src.extents);
  step({call.op, call.src, between}, greatest, false);
  step({call.op, between, call.dst}, !greatest, true);
}

CLESPAN_DECL void morph_over(const filter_call& call, morphology what, const footprint& area,
                             const filter_options& options) {
  run_steps(call, what, [&](const filter_call& part, bool greatest, bool) {
    filter_summaries(part, greatest ? local_statistic::maximum : local_statistic::minimum, area,
                     options);
  });
}

}  // namespace clespan::detail
