#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include <clespan/base/error.hpp>

namespace clespan::detail {

inline void require_finite(std::string_view operation, std::string_view name, double value) {
  if (!std::isfinite(value))
    fail<argument_error>({operation, ": ", name, " is ", value, ", but must be finite"});
}

inline void require_finite_values(std::string_view operation, std::string_view name,
                                  std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value))
      fail<argument_error>({operation, ": ", name, " holds ", value, ", but must be finite"});
  }
}

}  // namespace clespan::detail
