#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/neighbors/impl/lists.hpp>

namespace clespan::detail {

/// The connected sets of a symmetric graph, which are found on the host.
struct object_groups {
  object_groups(const operation& op, const key_lists& steps);

  /// At least this many pairs lie within `radius` steps of each other.
  [[nodiscard]] std::uint64_t least_pairs(std::uint64_t radius) const;

  std::vector<cl_uint> numbers;  // by rank: from 1 on, in the order of the groups' least ranks
  std::vector<cl_uint> leaders;  // by rank: the least rank of its group
  // Lists by rank: a leader has the rest of its group, and the others have nothing.
  std::vector<cl_uint> offsets;
  std::vector<std::uint64_t> followers;
  std::size_t longest = 0;
  /// So many steps lead from any object to all of its group.
  std::uint64_t enough_steps = 0;
};

/// The other objects within `radius` of the symmetric, sorted `steps`; `radius` is at least 1.
key_lists within_steps(const operation& op, const key_lists& steps, std::uint64_t radius);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/paths.ipp>
#endif
