#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <clespan/array/allocate.hpp>

namespace clespan::detail {

using triple = std::array<std::size_t, 3>;

/// Copies between arrays of one device, pixel type and size: buffers, images or boxes of either.
void copy_pixels(const stream& line, const array_ref& src, const array_ref& dst,
                 std::string_view purpose);

/// A copy of `src` in new memory.
array_ref duplicate(const stream& line, const array_ref& src, std::string_view purpose,
                    memory_type kind = memory_type::buffer);

/// Moves a buffer's pixels into one of at least `bytes`, unless it is that large already.
void reserve(array_ref& array, std::size_t bytes);

/// Sets every byte of a plain buffer to zero.
void fill_with_zeros(const stream& line, const array_ref& array);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/device_copy.ipp>
#endif
