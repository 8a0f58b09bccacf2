#pragma once

#include <vector>

#include <clespan/engines/label_index.hpp>

namespace clespan::detail {

/// One row of coordinates for each rank, with zeros for a background that was not measured.
std::vector<double> centroids_by_rank(const operation& op, const label_index& index,
                                      bool with_background);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/centroids.ipp>
#endif
