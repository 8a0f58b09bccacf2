#pragma once

#include <clespan/engines/runs.hpp>

namespace clespan::detail {

/// The greatest of the pixels under `runs` plus their heights, or else the least of them minus
/// their heights. NaN is skipped. With heights, `src` is real or int64.
///
/// The extremes of stretches of 2, 4, 8 ... pixels along x are found once, so that a few of them
/// cover each run: the cost is the runs, not their pixels.
void extreme_over_runs(const filter_call& call, const run_list& runs, bool greatest,
                       const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/run_extremes.ipp>
#endif
