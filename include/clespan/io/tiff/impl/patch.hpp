#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/base/pixel.hpp>
#include <clespan/io/impl/conversion.hpp>
#include <clespan/io/impl/strided.hpp>

namespace clespan::detail {

/// Decoded pixels, and where they belong in a box. Steps and positions count pixels.
struct tiff_patch {
  std::size_t rows;
  std::size_t columns;
  const void* pixels;
  std::size_t row_step;
  std::size_t column_step;
  std::size_t position;
  std::size_t box_row_step;
  std::size_t box_column_step;
};

/// One of the samples that are packed bit after bit, highest first.
inline std::uint32_t packed_sample(const std::uint8_t* row, std::size_t index, unsigned bits) {
  const std::size_t end = (index + 1) * bits;
  std::uint32_t window = 0;
  for (std::size_t at = index * bits / 8; at * 8 < end; ++at) window = (window << 8U) | row[at];
  return (window >> ((8 - (end % 8)) % 8)) & ((1U << bits) - 1);
}

inline void store_patch(const tiff_patch& patch, std::size_t bytes, std::byte* box_pixels) {
  for (std::size_t y = 0; y < patch.rows; ++y) {
    const std::byte* from =
        static_cast<const std::byte*>(patch.pixels) + (y * patch.row_step * bytes);
    std::byte* to = box_pixels + ((patch.position + (y * patch.box_row_step)) * bytes);
    copy_line(from, patch.column_step * bytes, to, patch.box_column_step * bytes, patch.columns,
              bytes);
  }
}

}  // namespace clespan::detail
