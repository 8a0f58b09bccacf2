#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <clespan/base/error.hpp>

namespace clespan {

/// A range of distances, with both bounds included.
struct distance_bounds {
  double min_distance = 0;  ///< The least distance of a neighbour.
  /// The greatest; a negative one sets no limit.
  double max_distance = std::numeric_limits<double>::infinity();
};

namespace detail {

/// The bounds, with infinity for no limit. Throws argument_error for NaN or a reversed range.
CLESPAN_HOST_CONTROL inline distance_bounds checked_bounds(std::string_view name, double least,
                                                           double most) {
  if (most < 0) most = std::numeric_limits<double>::infinity();
  if (std::isnan(least) || std::isnan(most) || least > most) {
    fail<argument_error>(
        {name, ": min_distance must not exceed max_distance, but they are ", least, " and ", most});
  }
  return {least, most};
}

CLESPAN_HOST_CONTROL inline std::size_t checked_neighbour_count(std::string_view name,
                                                                std::int64_t n) {
  if (n < 1) fail<argument_error>({name, ": n must be at least 1, but is ", n});
  return static_cast<std::size_t>(n);
}

}  // namespace detail
}  // namespace clespan
