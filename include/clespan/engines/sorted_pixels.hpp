#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/image_parts.hpp>

namespace clespan::detail {

/// The pixels of an image in order, without NaN. Nothing is sorted: a radix selection finds
/// the pixel of a rank, one byte of its key at a time.
class sorted_pixels {
 public:
  explicit sorted_pixels(image_parts image);

  [[nodiscard]] std::uint64_t size() const;

  /// Neighbouring ranks mostly share their steps, which are then not repeated.
  scalar at(std::uint64_t rank);

  /// Interpolated as by NumPy, for a `percent` from 0 to 100. NaN if there are no pixels.
  double percentile(double percent);

 private:
  struct digits {
    std::uint64_t prefix = 0;
    std::vector<std::uint64_t> counts;
  };

  [[nodiscard]] std::size_t shift(std::size_t step) const { return 8 * (steps_.size() - 1 - step); }

  void count(std::size_t step, std::uint64_t prefix);

  image_parts image_;
  std::vector<digits> steps_;
};

/// Throws argument_error unless it is from 0 to 100.
void require_percent(double percent);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/sorted_pixels.ipp>
#endif
