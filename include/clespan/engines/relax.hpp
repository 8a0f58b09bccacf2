#pragma once

#include <cstdint>

#include <clespan/engines/border.hpp>
#include <clespan/kernels/flood.hpp>

namespace clespan::detail {

/// How a pixel's entry in an array of rules lets its neighbours lower it.
enum class relaxation : std::uint8_t {
  to_floor,     ///< To the least neighbour, but not below the entry, which has the values' type.
  along_links,  ///< To the least of the neighbours that the entry names, as in links.cl.
  step_along_links  ///< To 1 more than that.
};

/// Lowers integer `values` until none can fall. The work follows the tiles that change, and the
/// host looks at the queues once in 8 or 16 launches. Both arrays are plain, and not empty.
void relax(const operation& op, const array_ref& values, const array_ref& rules, relaxation kind,
           connectivity neighbors);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/relax.ipp>
#endif
