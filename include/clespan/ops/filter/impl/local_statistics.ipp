#pragma once

#include <clespan/engines/summaries.hpp>
#include <clespan/ops/filter/local_statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL void local_filter(const filter_call& call, local_statistic statistic,
                               axis_values radius, connectivity shape,
                               const filter_options& options) {
  filter_summaries(call, statistic, declared_footprint(call, radius, shape, options.border),
                   options);
}

}  // namespace clespan::detail
