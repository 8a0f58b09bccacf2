#pragma once

#include <cstddef>

#include <clespan/engines/label_index.hpp>
#include <clespan/frame/call.hpp>

// The ways from a vector by rank to single pixels, or to an array with an entry for each id.

namespace clespan::detail {

/// Sets `dst` to 0, but for the uint32 `numbers` at the raster indices `offsets`, which are int64.
/// Negative ones are skipped, and of several numbers on one pixel the greatest stays.
void place_numbers(const operation& op, const array_ref& offsets, const array_ref& numbers,
                   const array_ref& dst);

/// A new vector of `first`, `first` + 1 and so on.
array_ref counting(const operation& op, std::size_t first, std::size_t count);

/// Spreads a vector or the rows of a matrix from ranks to the ids from `first_id` (0 or 1) on, with
/// `absent` for the ids that do not occur. Throws argument_error if the ids are too sparse for
/// that. The result is the output of `call`.
void spread_by_id(call& call, const label_index& index, const array_ref& by_rank,
                  std::size_t first_id, const scalar& absent);

/// Sets the entries of a uint32 vector that the values of `indices` name to 1, but for entry 0.
void flag_entries(const operation& op, const term& indices, const array_ref& flags);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/scatter.ipp>
#endif
