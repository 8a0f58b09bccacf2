#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// One end of a branch.
struct branch_end {
  std::uint64_t place = 0;   // in raster order
  std::uint32_t degree = 0;  // the pixel's links
};

struct branch {
  std::uint32_t label = 0;
  std::uint32_t steps = 0;
  double length = 0;
  branch_end start{};
  branch_end end{};
};

/// The branches of the nonzero pixels of a plain buffer, by label and then by their ends. The
/// spacing is x first.
std::vector<branch> trace_branches(const operation& op, const array_ref& src,
                                   const std::array<double, 3>& spacing);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/tracing.ipp>
#endif
