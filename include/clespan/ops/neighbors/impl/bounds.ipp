#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

#include <clespan/ops/neighbors/impl/bounds.hpp>

namespace clespan::detail {

CLESPAN_DECL std::pair<double, double> checked_bounds(std::string_view name, double least,
                                                      double most) {
  if (most < 0) most = std::numeric_limits<double>::infinity();
  if (std::isnan(least) || std::isnan(most) || least > most) {
    fail<argument_error>(
        {name, ": min_distance must not exceed max_distance, but they are ", least, " and ", most});
  }
  return {least, most};
}

CLESPAN_DECL std::size_t checked_neighbor_count(std::string_view name, std::int64_t n) {
  if (n < 1) fail<argument_error>({name, ": n must be at least 1, but is ", n});
  return static_cast<std::size_t>(n);
}

}  // namespace clespan::detail
