#pragma once

#include <array>
#include <cstddef>

#include <clespan/array/device_copy.hpp>

namespace clespan::detail {

/// The logarithms of a block's extents, x first: 32 by 16 by 16 pixels, or as many in a shape that
/// suits a flatter array.
inline std::array<cl_int, 4> block_bits(const triple& xyz) {
  std::array<cl_int, 4> bits{};
  int left = 13;
  for (std::size_t turn = 0; turn < 39 && left > 0; ++turn) {
    const std::size_t axis = turn % 3;
    if (std::size_t{1} << bits.at(axis) >= xyz.at(axis)) continue;
    ++bits.at(axis);
    --left;
  }
  return bits;
}

}  // namespace clespan::detail
