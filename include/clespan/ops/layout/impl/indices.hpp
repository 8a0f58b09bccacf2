#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/engines/remap.hpp>

namespace clespan::detail {

/// An offset so large that no two arrays meet acts like any larger one, and cannot overflow.
constexpr std::int64_t bounded_offset(std::int64_t offset) {
  constexpr std::int64_t far_away = std::int64_t{1} << 61;
  return std::clamp(offset, -far_away, far_away);
}

inline void require_plane(std::string_view operation, std::string_view name, std::int64_t index,
                          const dims& extents, std::size_t axis) {
  if (index < 0 || static_cast<std::size_t>(index) >= extents[axis]) {
    fail<shape_error>({operation, ": ", name, " is ", index, ", which is outside axis ", axis,
                       " of shape ", extents});
  }
}

}  // namespace clespan::detail
