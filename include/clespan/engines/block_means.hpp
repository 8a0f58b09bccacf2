#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/launch/operation.hpp>

namespace clespan::detail {

/// Blocks that tile an image from its first corner. The last along an axis may be cut short.
struct block_grid {
  /// Throws argument_error unless the factors are positive.
  block_grid(std::string_view operation, const dims& source, std::span<const std::int64_t> factors);

  dims block;
  dims counts;
};

/// The mean of each block of the plain buffer `src`, into any array of as many pixels.
void average_blocks(const operation& op, const array_ref& src, const dims& block,
                    const array_ref& dst);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/block_means.ipp>
#endif
