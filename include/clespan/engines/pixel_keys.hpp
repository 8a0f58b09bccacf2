#pragma once

#include <cstdint>

#include <clespan/expr/scalar.hpp>

// A key is an unsigned number as wide as a pixel. Keys have the order of the pixels, and the next
// key belongs to the next value of the type. kernels/reduce/keys.cl finds the same ones.

namespace clespan::detail {

/// `bits` are those of the pixel in memory.
std::uint64_t key_of_bits(pixel_type type, std::uint64_t bits);

/// `value` must be one that the type has.
std::uint64_t key_of(pixel_type type, const scalar& value);

scalar value_of_key(pixel_type type, std::uint64_t key);

// The same two for a real type, at less cost. -0 gets the key of 0.
std::uint64_t key_of_real(pixel_type type, double value);
double real_of_key(pixel_type type, std::uint64_t key);

/// Half of how far one key's value lies above another's, since all of it may overflow. It is
/// positive if the values differ.
double half_distance(pixel_type type, std::uint64_t from, std::uint64_t to);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/pixel_keys.ipp>
#endif
