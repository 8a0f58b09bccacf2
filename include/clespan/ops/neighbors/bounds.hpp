#pragma once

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
distance_bounds checked_bounds(std::string_view name, double least, double most);

std::size_t checked_neighbor_count(std::string_view name, std::int64_t n);

}  // namespace detail
}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/bounds.ipp>
#endif
