#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <mutex>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include <clespan/array/device_copy.hpp>
#include <clespan/base/host_array.hpp>
#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {

enum class direction : std::uint8_t { to_device, to_host };

/// Owns a function that moves `count` pixels, from the `first` in row-major order, to or from a
/// chunk.
class chunk_mover {
 public:
  chunk_mover() = default;
  template <class Move>
    requires(!std::is_same_v<Move, chunk_mover>)
  chunk_mover(Move move) : held_(new holder<Move>(std::move(move))), call_(holder<Move>::call) {}

  void operator()(std::size_t first, std::size_t count, void* chunk) const {
    call_(*held_, first, count, chunk);
  }

 private:
  template <class Move>
  struct holder : counted {
    explicit holder(Move&& given) : move(std::move(given)) {}
    static void call(counted& self, std::size_t first, std::size_t count, void* chunk) {
      static_cast<holder&>(self).move(first, count, chunk);
    }
    Move move;
  };

  shared<counted> held_;
  void (*call_)(counted&, std::size_t, std::size_t, void*) = nullptr;
};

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

inline host_ref dense_host(const void* pixels) {
  host_ref host;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): uploads only read it
  host.dense = static_cast<std::byte*>(const_cast<void*>(pixels));
  return host;
}

/// Starts `run(argument)`; the result is not joinable if the system has no thread to give. Every
/// thread starts here, so that users' builds instantiate std::thread's constructor once.
CLESPAN_HOST_CONTROL inline std::thread start_thread(void (*run)(void*), void* argument) {
  try {
    return std::thread([run, argument] { run(argument); });
  } catch (const std::exception&) {  // no memory for it, too
    return {};
  }
}

/// Runs `task(0)` to `task(count - 1)` on up to `threads` threads, this one among them.
CLESPAN_HOST_CONTROL inline void for_each_in_parallel(std::size_t count, std::size_t threads,
                                                      function_ref<void(std::size_t)> task) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  auto work = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const auto run = [](void* erased) { (*static_cast<decltype(work)*>(erased))(); };
  light_vector<std::thread> helpers;
  helpers.reserve(threads - 1);
  while (helpers.size() + 1 < threads) {
    // Otherwise the threads that did start do all the work.
    if (!helpers.push_back(start_thread(run, &work)).joinable()) break;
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
  const std::size_t most_threads = divide_up(12, host.sharers);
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

struct background_transfer {
  shared<host_job> job;
  stream line;
  direction way;
  host_ref host;
  array_ref array;

  /// Does the transfer that `erased` points to, and deletes it.
  CLESPAN_HOST_CONTROL static void run(void* erased) noexcept {
    auto* const work = static_cast<background_transfer*>(erased);
    work->job->run([work] {
      // Taken over, so that the memory is free again by the time that the job is seen to be done.
      const array_ref held = std::move(work->array);
      transfer(work->line, work->way, work->host, held);
      wait_for(queue_of(work->line)->mark(), "waiting for a transfer");
    });
    delete work;
  }
};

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
  const shared<host_job> job(new host_job);
  const event done = line.record();
  access::state(done)->jobs.push_back(job);
  array.memory->await_job(job);
  {
    const std::lock_guard lock(queue.mutex);
    queue.jobs.push_back(job);
  }
  auto* const work = new background_transfer{job, line, way, std::move(host), array};
  std::thread worker = start_thread(background_transfer::run, work);
  if (worker.joinable()) {
    worker.detach();
  } else {
    background_transfer::run(work);
  }
  return done;
}

/// A new buffer with `count` pixels from the host.
CLESPAN_HOST_CONTROL inline array_ref upload(const stream& line, pixel_type type,
                                             const void* pixels, std::size_t count,
                                             std::string_view purpose) {
  array_ref table = allocate(line, type, {count}, purpose);
  transfer(line, direction::to_device, dense_host(pixels), table);
  return table;
}

/// A new buffer with the given pixels, for the tables that kernels take.
template <pixel T>
array_ref upload(const stream& line, const std::vector<T>& values, std::string_view purpose) {
  return upload(line, pixel_type_of<T>, values.data(), values.size(), purpose);
}

/// Reads all of an array into `pixels`, after the work queued on `line`.
CLESPAN_HOST_CONTROL inline void download_into(void* pixels, const stream& line,
                                               const array_ref& array) {
  transfer(line, direction::to_host, dense_host(pixels), array);
}

/// As above, into new values that are as large as the pixels, or as several of them.
template <class T>
CLESPAN_HOST_CONTROL std::vector<T> download(const stream& line, const array_ref& array) {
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
