#pragma once

#include <clespan/expr/optional_input.hpp>

namespace clespan {

/// The choices of a threshold for the whole image.
struct threshold_options {
  /// Only its non-zero pixels decide the threshold, and all others are background.
  optional_input<any_rank> mask{};
};

}  // namespace clespan
