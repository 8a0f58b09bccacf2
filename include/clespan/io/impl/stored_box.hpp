#pragma once

// Boxes of row-major pixels that lie at an offset in a file.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include <clespan/base/impl/byte_file.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/tiles/box.hpp>

namespace clespan::detail {

struct stored_array {
  dims extents;
  std::size_t pixel_bytes = 1;
  std::uint64_t offset = 0;

  /// Reads a box into dense pixels. It only ever moves forward in the source.
  void read(const byte_source& source, const box& part, std::byte* into) const {
    // Runs that lie this close are read together, since a call costs more than the bytes between.
    constexpr std::size_t most_gap = 8192;
    constexpr std::size_t most_span = std::size_t{1} << 18U;
    const box_runs runs(extents, part);
    const std::size_t length = runs.length() * pixel_bytes;
    std::vector<std::uint64_t> starts;
    work_buffer buffer;
    const auto flush = [&] {
      const std::size_t span = starts.back() + length - starts.front();
      std::byte* together = starts.size() == 1 ? into : buffer.room_for(span);
      source.read(starts.front(), together, span);
      for (const std::uint64_t start : starts) {
        if (starts.size() > 1) std::memcpy(into, together + (start - starts.front()), length);
        into += length;
      }
      starts.clear();
    };
    runs.for_each([&](std::size_t first) {
      const std::uint64_t start = offset + (first * pixel_bytes);
      if (!starts.empty() && (start - starts.back() - length > most_gap ||
                              start + length - starts.front() > most_span)) {
        flush();
      }
      starts.push_back(start);
    });
    flush();
  }

  void write(const byte_file& file, const box& part, const void* pixels) const {
    const box_runs runs(extents, part);
    const std::size_t length = runs.length() * pixel_bytes;
    const auto* next = static_cast<const std::byte*>(pixels);
    runs.for_each([&](std::size_t first) {
      file.write(offset + (first * pixel_bytes), next, length);
      next += length;
    });
  }
};

}  // namespace clespan::detail
