#pragma once

#include <string_view>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Throws argument_error, also for NaN.
inline void require_within(const operation& op, std::string_view name, double value, double least,
                           double most) {
  if (const bool valid = value >= least && value <= most; !valid) {
    fail<argument_error>(
        {op.name(), ": ", name, " is ", value, ", but must be from ", least, " to ", most});
  }
}

}  // namespace clespan::detail
