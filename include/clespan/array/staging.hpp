#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include <clespan/array/device_copy.hpp>
#include <clespan/base/host_array.hpp>

namespace clespan::detail {

enum class direction : std::uint8_t { to_device, to_host };

/// Moves `count` pixels, from the `first` in row-major order, to or from a chunk.
using chunk_mover = std::function<void(std::size_t first, std::size_t count, void* chunk)>;

/// Host pixels without their static types.
struct host_ref {
  /// The pixels, if they lie just as the device's do.
  std::byte* dense = nullptr;
  /// Otherwise, what moves them.
  chunk_mover move;
  /// A custom accessor may keep state, so only one thread calls it.
  bool one_thread = false;
  /// Whether each pixel costs a cache line, so that even a small transfer is worth threads.
  bool scattered = false;
  /// How many transfers share the staging threads at this time. More threads only get in the way.
  std::size_t sharers = 1;
};

host_ref dense_host(const void* pixels);

/// Queues one transfer between `pixels` and a stretch of a buffer, and starts it.
void queue_transfer(const stream& line, direction way, cl_mem buffer, std::size_t start,
                    std::size_t bytes, void* pixels, cl::Event& completion);

/// Moves a contiguous array through pinned chunks. While the bus carries one chunk, other threads
/// fill or empty theirs. An upload returns once the host's pixels have been read.
void transfer_staged(const stream& line, direction way, const host_ref& host,
                     const array_ref& array, cl_mem buffer);

/// Moves all of `array` to or from the host, on `line`. With `may_outlive`, host memory that needs
/// no staging may still be in use on return; otherwise it never is.
void transfer(const stream& line, direction way, const host_ref& host, const array_ref& array,
              bool may_outlive = false);

/// As transfer(), but returns at once: pixels that need staging get a background thread.
event transfer_async(direction way, host_ref host, const array_ref& array);

/// A new buffer with `count` pixels from the host.
array_ref upload(const stream& line, pixel_type type, const void* pixels, std::size_t count,
                 std::string_view purpose);

/// A new buffer with the given pixels, for the tables that kernels take.
template <pixel T>
array_ref upload(const stream& line, const std::vector<T>& values, std::string_view purpose) {
  return upload(line, pixel_type_of<T>, values.data(), values.size(), purpose);
}

/// Reads all of an array into `pixels`, after the work queued on `line`.
void download_into(void* pixels, const stream& line, const array_ref& array);

/// As above, into new values that are as large as the pixels, or as several of them.
template <class T>
std::vector<T> download(const stream& line, const array_ref& array) {
  std::vector<T> values(array.bytes() / sizeof(T));
  download_into(values.data(), line, array);
  return values;
}

/// As above, of an array that is exactly one `T`.
template <class T>
T download_one(const stream& line, const array_ref& array) {
  if (array.bytes() != sizeof(T))
    fail<shape_error>({"pull: ", array.bytes(), " bytes are no single value"});
  T value{};
  download_into(&value, line, array);
  return value;
}

/// Copies between arrays of one pixel type and size on different devices, by way of the host, in
/// pieces of bounded size.
void copy_across_devices(const array_ref& src, const array_ref& dst);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/array/impl/staging.ipp>
#endif
