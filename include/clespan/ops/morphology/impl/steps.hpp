#pragma once

#include <clespan/base/local_statistic.hpp>
#include <clespan/engines/summaries.hpp>

namespace clespan::detail {

/// How many extremes `what` is made of.
int steps_in(morphology what);

/// Calls `step(call, greatest, is_second)` for each of them.
void run_steps(const filter_call& call, morphology what,
               function_ref<void(const filter_call&, bool, bool)> step);

void morph_over(const filter_call& call, morphology what, const footprint& area,
                const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/steps.ipp>
#endif
