#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include <clespan/array/reach.hpp>
#include <clespan/array/staging.hpp>
#include <clespan/array/storage.hpp>
#include <clespan/base/parallel.hpp>
#include <clespan/runtime/exit_guard.hpp>
#include <clespan/runtime/submit.hpp>

namespace clespan::detail {

/// Whether the device can take the host's pixels where they are, at full speed.
CLESPAN_DECL bool needs_no_staging(const host_ref& host, device_state& owner) {
  return host.dense != nullptr && (owner.tuning.for_cpu || owner.pinned.contains(host.dense));
}

struct background_transfer {
  std::shared_ptr<host_job> job;
  stream line;
  direction way;
  host_ref host;
  array_ref array;

  /// Does the transfer that `erased` points to, and deletes it.
  static void run(void* erased) noexcept;
};

CLESPAN_DECL host_ref dense_host(const void* pixels) {
  host_ref host;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): uploads only read it
  host.dense = static_cast<std::byte*>(const_cast<void*>(pixels));
  return host;
}

CLESPAN_DECL void queue_transfer(const stream& line, direction way, cl_mem buffer,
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

CLESPAN_DECL void transfer_staged(const stream& line, direction way, const host_ref& host,
                                  const array_ref& array, cl_mem buffer) {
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

CLESPAN_DECL void transfer(const stream& line, direction way, const host_ref& host,
                           const array_ref& array, bool may_outlive) {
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

CLESPAN_DECL void background_transfer::run(void* erased) noexcept {
  auto* const work = static_cast<background_transfer*>(erased);
  work->job->run([work] {
    // Taken over, so that the memory is free again by the time that the job is seen to be done.
    const array_ref held = std::move(work->array);
    transfer(work->line, work->way, work->host, held);
    wait_for(queue_of(work->line)->mark(), "waiting for a transfer");
  });
  delete work;
}

CLESPAN_DECL event transfer_async(direction way, host_ref host, const array_ref& array) {
  note_transfer(way == direction::to_host, array);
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
  auto* const work = new background_transfer{job, line, way, std::move(host), array};
  std::thread worker = start_thread(background_transfer::run, work);
  if (worker.joinable()) {
    worker.detach();
  } else {
    background_transfer::run(work);
  }
  return done;
}

CLESPAN_DECL array_ref upload(const stream& line, pixel_type type, const void* pixels,
                              std::size_t count, std::string_view purpose) {
  array_ref table = allocate(line, type, {count}, purpose);
  if (count > 0 && table.bytes() <= pinned_memory::chunk_bytes) {
    // Even where the device could read them in place, which would wait for the queued work.
    transfer_staged(line, direction::to_device, dense_host(pixels), table,
                    table.memory->acquire(line, use::write));
  } else {
    transfer(line, direction::to_device, dense_host(pixels), table);
  }
  return table;
}

CLESPAN_DECL void download_into(void* pixels, const stream& line, const array_ref& array) {
  transfer(line, direction::to_host, dense_host(pixels), array);
}

CLESPAN_DECL void copy_across_devices(const array_ref& src, const array_ref& dst) {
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
