#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <clespan/array/array_ref.hpp>

namespace clespan::detail {

/// The one-channel image format that stores `type` unchanged; none (0) for 64-bit types.
constexpr cl_channel_type image_channel_type(pixel_type type) {
  constexpr std::array<cl_channel_type, 10> by_type{CL_SIGNED_INT8,
                                                    CL_UNSIGNED_INT8,
                                                    CL_SIGNED_INT16,
                                                    CL_UNSIGNED_INT16,
                                                    CL_SIGNED_INT32,
                                                    CL_UNSIGNED_INT32,
                                                    0,
                                                    0,
                                                    CL_FLOAT,
                                                    0};
  return by_type[static_cast<std::size_t>(type)];
}

/// Extents of up to three axes as OpenCL wants them: x first, padded with ones.
std::array<std::size_t, 3> xyz_of(const dims& extents) noexcept;

void require_image_fits(const device_state& owner, const dims& extents, std::string_view purpose);

/// A new, uninitialised array on `line`. `purpose` names the operation in errors.
array_ref allocate(const stream& line, pixel_type type, const dims& extents,
                   std::string_view purpose, memory_type kind = memory_type::buffer);

/// Gives `array` new extents, keeping its memory if that will do. If this throws, nothing changes.
void resize(array_ref& array, const dims& extents, memory_type kind);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/allocate.ipp>
#endif
