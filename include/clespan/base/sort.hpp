#pragma once

#include <cstddef>

#include <clespan/base/function_ref.hpp>
#include <clespan/base/shape.hpp>

namespace clespan::detail {

/// The positions 0 to `count` in the order of `before`; ties keep theirs. Host code sorts through
/// this, since each std::sort in a header adds to the time of every user's build.
CLESPAN_HOST_CONTROL inline dims sorted_positions(
    std::size_t count, function_ref<bool(std::size_t, std::size_t)> before) {
  dims positions(count);
  dims merged(count);
  for (std::size_t position = 0; position < count; ++position) positions[position] = position;
  for (std::size_t run = 1; run < count; run *= 2) {
    for (std::size_t next = 0; next < count;) {
      const std::size_t middle = count - next > run ? next + run : count;
      const std::size_t end = count - middle > run ? middle + run : count;
      for (std::size_t left = next, right = middle; next < end; ++next) {
        const bool takes_right =
            left == middle || (right < end && before(positions[right], positions[left]));
        merged[next] = positions[takes_right ? right++ : left++];
      }
    }
    positions.swap(merged);
  }
  return positions;
}

}  // namespace clespan::detail
