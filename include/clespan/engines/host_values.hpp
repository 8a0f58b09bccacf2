#pragma once

#include <cstdint>
#include <vector>

#include <clespan/expr/store.hpp>

namespace clespan::detail {

/// Uploads pixels of `type` that lie in the low bits of 64-bit words.
term upload_bits(const operation& op, const std::vector<std::uint64_t>& bits, pixel_type type);

/// Uploads numbers on their way into pixels of `type`. They are rounded once, and on the host, so
/// that the device needs no double precision.
term upload_numbers(const operation& op, const std::vector<double>& numbers, pixel_type type,
                    rounding mode = rounding::to_nearest);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/host_values.ipp>
#endif
