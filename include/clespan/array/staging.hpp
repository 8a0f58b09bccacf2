#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <functional>
#include <mutex>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/array/device_copy.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {

enum class direction : std::uint8_t { to_device, to_host };

/// Host pixels without their static types.
struct host_ref {
  /// The pixels, if they lie just as the device's do.
  std::byte* dense = nullptr;
  /// Otherwise: moves `count` pixels, from the `first` in row-major order, to or from a chunk.
  std::function<void(std::size_t first, std::size_t count, void* chunk)> move;
  /// A custom accessor may keep state, so only one thread calls it.
  bool one_thread = false;
  /// Whether each pixel costs a cache line, so that even a small transfer is worth threads.
  bool scattered = false;
};

inline host_ref dense_host(const void* pixels) {
  host_ref host;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): uploads only read it
  host.dense = static_cast<std::byte*>(const_cast<void*>(pixels));
  return host;
}

/// Runs `task(0)` to `task(count - 1)` on up to `threads` threads, this one among them.
CLESPAN_HOST_CONTROL inline void for_each_in_parallel(std::size_t count, std::size_t threads,
                                                      function_ref<void(std::size_t)> task) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::thread> helpers(threads - 1);
  for (std::thread& helper : helpers) {
    try {
      helper = std::thread(work);
    } catch (const std::system_error&) {
      break;  // the threads that did start do all the work
    }
  }
  work();
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
  if (failure) std::rethrow_exception(failure);
}

/// Queues one transfer between `pixels` and a stretch of a buffer, and starts it.
CLESPAN_HOST_CONTROL inline void queue_transfer(const stream& line, direction way, cl_mem buffer,
                                                std::size_t start, std::size_t bytes, void* pixels,
                                                cl::Event& completion) {
  const bool up = way == direction::to_device;
  const command what{up ? "push" : "pull", up ? command_kind::upload : command_kind::download,
                     bytes};
  submit(
      line, what,
      [&](cl_command_queue queue, cl_event* event) {
        return up ? clEnqueueWriteBuffer(queue, buffer, CL_FALSE, start, bytes, pixels, 0, nullptr,
                                         event)
                  : clEnqueueReadBuffer(queue, buffer, CL_FALSE, start, bytes, pixels, 0, nullptr,
                                        event);
      },
      &completion);
}

/// Moves a contiguous array through pinned chunks. While the bus carries one chunk, other threads
/// fill or empty theirs. An upload returns once the host's pixels have been read.
CLESPAN_HOST_CONTROL inline void transfer_staged(const stream& line, direction way,
                                                 const host_ref& host, const array_ref& array,
                                                 cl_mem buffer) {
  constexpr std::size_t most_threads = 12;
  constexpr std::size_t scattered_chunk_pixels = std::size_t{1} << 15U;
  device_state& owner = device_of(line);
  cl_context context = owner.context()();
  const std::size_t pixel_bytes = array.pixel_bytes();
  const std::size_t total = array.size();
  const std::size_t per_chunk =
      host.scattered ? scattered_chunk_pixels : pinned_memory::chunk_bytes / pixel_bytes;
  const std::size_t chunks = divide_up(total, per_chunk);
  const std::size_t threads = host.one_thread || chunks == 1
                                  ? 1
                                  : std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1,
                                                            (std::min)(chunks, most_threads));

  for_each_in_parallel(chunks, threads, [&](std::size_t index) {
    const std::size_t first = index * per_chunk;
    const std::size_t count = (std::min)(per_chunk, total - first);
    const std::size_t bytes = count * pixel_bytes;
    pinned_memory::lease chunk(owner.pinned, context, owner.id);
    const auto move_on_host = [&] {
      if (host.dense == nullptr) {
        host.move(first, count, chunk.data());
      } else if (way == direction::to_device) {
        std::memcpy(chunk.data(), host.dense + (first * pixel_bytes), bytes);
      } else {
        std::memcpy(host.dense + (first * pixel_bytes), chunk.data(), bytes);
      }
    };
    if (way == direction::to_device) move_on_host();
    queue_transfer(line, way, buffer, (array.offset + first) * pixel_bytes, bytes, chunk.data(),
                   chunk.last_use());
    line.flush();
    if (way == direction::to_host) {
      wait_for(chunk.last_use(), "pull");
      move_on_host();
    }
  });
}

/// Whether the device can take the host's pixels where they are, at full speed.
inline bool needs_no_staging(const host_ref& host, device_state& owner) {
  return host.dense != nullptr && (owner.tuning.for_cpu || owner.pinned.contains(host.dense));
}

/// Moves all of `array` to or from the host, on `line`. With `may_outlive`, host memory that needs
/// no staging may still be in use on return; otherwise it never is.
CLESPAN_HOST_CONTROL inline void transfer(const stream& line, direction way, const host_ref& host,
                                          const array_ref& array, bool may_outlive = false) {
  if (array.size() == 0) return;
  const bool up = way == direction::to_device;
  const std::string_view name = up ? "push" : "pull";
  array_ref packed = array;
  if (!array.is_contiguous()) {
    packed = up ? allocate(line, array.type, array.extents, name) : duplicate(line, array, name);
  }
  cl_mem buffer = packed.memory->acquire(line, up ? use::write : use::read);
  if (needs_no_staging(host, device_of(line))) {
    cl::Event completion;
    try {
      queue_transfer(line, way, buffer, packed.offset * packed.pixel_bytes(), packed.bytes(),
                     host.dense, completion);
      if (!may_outlive) wait_for(completion, name);
    } catch (...) {
      clFinish(line.native_handle());  // the caller is about to free the pixels
      throw;
    }
  } else {
    transfer_staged(line, way, host, packed, buffer);
  }
  if (up && !array.is_contiguous()) copy_pixels(line, packed, array, name);
}

/// As transfer(), but returns at once: pixels that need staging get a background thread.
CLESPAN_HOST_CONTROL inline event transfer_async(direction way, host_ref host,
                                                 const array_ref& array) {
  if (array.size() == 0) return {};
  const stream line = array.home();
  queue_state& queue = *queue_of(line);
  exit_guard::watch(queue_of(line));
  if (needs_no_staging(host, *queue.device)) {
    try {
      transfer(line, way, host, array, true);
      return line.record();
    } catch (...) {
      clFinish(line.native_handle());  // with no event to wait for, nothing may still be running
      throw;
    }
  }
  const auto job = std::make_shared<host_job>();
  const event done = line.record();
  access::state(done)->jobs.push_back(job);
  array.memory->await_job(job);
  {
    const std::lock_guard lock(queue.mutex);
    queue.jobs.push_back(job);
  }
  auto work = [job, line, way, host = std::move(host), array = array]() mutable {
    job->run([&] {
      // Taken over, so that the memory is free again by the time that the job is seen to be done.
      const array_ref held = std::move(array);
      transfer(line, way, host, held);
      wait_for(queue_of(line)->mark(), "waiting for a transfer");
    });
  };
  try {
    std::thread(work).detach();
  } catch (const std::system_error&) {
    work();
  }
  return done;
}

/// A new buffer with the given pixels, for the tables that kernels take.
template <pixel T>
array_ref upload(const stream& line, const std::vector<T>& values, std::string_view purpose) {
  array_ref table = allocate(line, pixel_type_of<T>, {values.size()}, purpose);
  transfer(line, direction::to_device, dense_host(values.data()), table);
  return table;
}

/// Reads all of an array, whose pixels are as large as `T`, after the work queued on `line`.
template <class T>
std::vector<T> download(const stream& line, const array_ref& array) {
  std::vector<T> values(array.bytes() / sizeof(T));
  transfer(line, direction::to_host, dense_host(values.data()), array);
  return values;
}

/// Copies between arrays of one pixel type and size on different devices, by way of the host, in
/// pieces of bounded size.
CLESPAN_HOST_CONTROL inline void copy_across_devices(const array_ref& src, const array_ref& dst) {
  constexpr std::size_t piece_bytes = std::size_t{64} << 20U;
  const std::size_t total = src.size();
  const array_ref from =
      reshape_of(src.is_contiguous() ? src : duplicate(src.home(), src, "copy"), {total});
  const array_ref to = reshape_of(
      dst.is_contiguous() ? dst : allocate(dst.home(), dst.type, dst.extents, "copy"), {total});
  const std::size_t per_piece = (std::min)(total, piece_bytes / src.pixel_bytes());
  const std::shared_ptr<void> piece = allocate_host(per_piece * src.pixel_bytes());
  for (std::size_t first = 0; first < total; first += per_piece) {
    const dims count{(std::min)(per_piece, total - first)};
    transfer(src.home(), direction::to_host, dense_host(piece.get()),
             box_of(from, {first}, count, "copy"));
    transfer(dst.home(), direction::to_device, dense_host(piece.get()),
             box_of(to, {first}, count, "copy"));
  }
  if (!dst.is_contiguous()) copy_pixels(dst.home(), to, dst, "copy");
}

}  // namespace clespan::detail
