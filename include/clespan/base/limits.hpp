#pragma once

#include <cstdint>

// The limits on parameters, which docs/operations.md lists. Past them is an argument_error.

namespace clespan::detail::limit {

inline constexpr double radius = 1e6;
inline constexpr double sigma = 1e6;
inline constexpr std::uint64_t window_pixels = std::uint64_t{1} << 22U;

}  // namespace clespan::detail::limit
