#pragma once

#include <cstddef>

namespace clespan {

/// The choices of a variance or standard deviation.
struct deviation_options {
  std::size_t ddof = 0;  ///< The sum of squares is divided by the number of pixels less this.
};

}  // namespace clespan
