#pragma once

#include <clespan/engines/border.hpp>

namespace clespan::detail {

/// What relax() does for relaxation::to_floor, in a time that does not depend on the length of the
/// paths. Returns false, and changes nothing, if the image is too large for it or for the memory.
bool try_merging_regions(const operation& op, const array_ref& values, const array_ref& floors,
                         connectivity neighbors);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/region_merging.ipp>
#endif
