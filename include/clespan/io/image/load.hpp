#pragma once

/// @file
/// Reading an image straight onto a device.

#include <cstddef>

#include <clespan/array/device_array.hpp>
#include <clespan/io/image/read.hpp>

namespace clespan {
namespace detail {

void load_into(const array_ref& array, const image_input& input);

}  // namespace detail

/// Reads all of an open image into a new device array. Some threads decode into pinned memory while
/// the pixels of others are on the bus, so the host never holds the whole image.
///
/// Values and errors are as in read_image(); it throws out_of_memory if the device has no room.
template <pixel T, std::size_t Rank>
[[nodiscard]] device_array<T, Rank> load(const image_source<T, Rank>& source,
                                         const placement& where = {}) {
  device_array<T, Rank> array(source.shape(), where);
  detail::load_into(detail::ref_of(array), detail::access::state(source));
  return array;
}

/// As above, of one channel at one time point of a file: (z, y, x), or (y, x) if `Rank` is 2.
template <pixel T, std::size_t Rank = 3>
[[nodiscard]] device_array<T, Rank> load(const image_files& files,
                                         const image_read_options& options = {},
                                         const placement& where = {}) {
  return load(image_source<T, Rank>(files, options), where);
}

}  // namespace clespan

#if CLESPAN_IO_WITH_BODIES
#include <clespan/io/image/impl/load.ipp>
#endif
