#pragma once

#include <cstdint>

#include <clespan/expr/optional_input.hpp>

namespace clespan {

/// The ways to find a threshold for a whole image.
enum class threshold_method : std::uint8_t { otsu, li, triangle, isodata, yen };

/// The choices of a threshold for the whole image.
struct threshold_options {
  /// Only its non-zero pixels decide the threshold, and all others are background.
  optional_input<any_rank> mask{};
};

}  // namespace clespan
