#pragma once

#include <clespan/base/border.hpp>
#include <clespan/expr/store.hpp>

namespace clespan::detail {

struct compact_flood {
  array_ref costs;
  array_ref labels;
};

/// `inside` is 0 outside the mask. Throws shape_error for 2^32 - 1 pixels or more.
compact_flood flood_compactly(const operation& op, const term& image, const term& markers,
                              const term& inside, double compactness, connectivity neighbors);

/// Writes `labels` with lines of 0 between them. All arrays are plain, and those of links.cl.
void draw_lines(const operation& op, const array_ref& labels, const array_ref& levels,
                const array_ref& distances, connectivity neighbors, const array_ref& dst);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/basins.ipp>
#endif
