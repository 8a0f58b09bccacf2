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

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/pixel_keys.ipp>
#endif
