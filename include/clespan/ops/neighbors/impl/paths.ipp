#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/ops/neighbors/impl/paths.hpp>

namespace clespan::detail {

CLESPAN_DECL object_groups::object_groups(const operation& op, const key_lists& steps)
    : numbers(steps.rows), leaders(steps.rows), offsets(steps.rows + 1) {
  const auto starts = download<cl_uint>(op.line(), steps.offsets);
  const auto neighbors = download<std::uint64_t>(op.line(), steps.keys);
  cl_uint count = 0;
  for (cl_uint leader = 1; leader < steps.rows; ++leader) {
    const auto spread_from = [&](std::uint64_t rank) {
      numbers[rank] = count;
      for (std::size_t entry = starts[rank]; entry < starts[rank + 1]; ++entry) {
        const std::uint64_t other = neighbors[entry];
        if (std::exchange(leaders[other], leader) == 0) followers.push_back(other);
      }
    };
    if (leaders[leader] == 0) {
      leaders[leader] = leader;
      ++count;
      spread_from(leader);
      std::uint64_t rings = 0;
      for (std::size_t next = offsets[leader]; next < followers.size(); ++rings) {
        for (const std::size_t end = followers.size(); next < end; ++next)
          spread_from(followers[next]);
      }
      enough_steps = (std::max)(enough_steps, 2 * rings);  // by way of the leader
      longest = (std::max)(longest, followers.size() - offsets[leader]);
    }
    offsets[leader + 1] = static_cast<cl_uint>(followers.size());
  }
}

CLESPAN_DECL std::uint64_t object_groups::least_pairs(std::uint64_t radius) const {
  std::uint64_t pairs = 0;
  for (std::size_t rank = 1; rank < leaders.size(); ++rank) {
    const std::uint64_t others = offsets[rank + 1] - offsets[rank];
    pairs += (others + 1) * (radius < enough_steps ? (std::min)(others, radius) : others);
  }
  return pairs;
}

CLESPAN_DECL key_lists within_steps(const operation& op, const key_lists& steps,
                                    std::uint64_t radius) {
  constexpr std::uint64_t steps_for_each_entry = 4096;  // a search for each neighbour's neighbour
  // The neighbours of one object all reach one another, and counting them is as slow as listing.
  if (radius > 1) require_room_for_keys(op, std::uint64_t{steps.longest} * steps.longest);
  // Parts are joined when they are of like size, so that no key is copied often.
  std::vector<key_lists> parts{steps};
  const auto join_last_parts = [&] {
    const key_lists last = parts.back();
    parts.pop_back();
    parts.back() = joined(op, parts.back(), last);
  };
  key_lists inner;
  key_lists ring = steps;
  for (std::uint64_t distance = 1; distance < radius; ++distance) {
    const list_maker next{
        untyped_list_program(op),
        "list_next_ring",
        ring.keys.size(),
        {reads(inner.offsets), reads(inner.keys), reads(ring.offsets), reads(ring.keys),
         reads(steps.offsets), reads(steps.keys), steps.row_count()},
        steps_for_each_entry};
    inner = std::exchange(ring, next.sorted(op, steps.rows));
    if (ring.longest == 0) break;
    parts.push_back(ring);
    while (parts.size() > 1 &&
           2 * parts.back().keys.size() >= parts[parts.size() - 2].keys.size()) {
      join_last_parts();
    }
  }
  while (parts.size() > 1) join_last_parts();
  return parts[0];
}

}  // namespace clespan::detail
