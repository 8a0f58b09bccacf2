#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <clespan/base/shape.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t dense_bytes(std::span<const std::size_t> extents,
                                     std::size_t pixel_bytes) {
  for (const std::size_t extent : extents) {
    if (extent == 0) return 0;
  }
  std::size_t bytes = pixel_bytes;
  for (const std::size_t extent : extents) {
    if (bytes > static_cast<std::size_t>(PTRDIFF_MAX) / extent) {
      fail<shape_error>({"shape ", dims(extents.data(), extents.data() + extents.size()),
                         " is too large: its size in bytes overflows"});
    }
    bytes *= extent;
  }
  return bytes;
}

}  // namespace clespan::detail
