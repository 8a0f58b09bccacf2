#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/tiles/region_transfer.hpp>

namespace clespan::detail {

/// Whether two strided volumes take turns in memory, as the channels of an image do.
CLESPAN_DECL bool interleave(const volume_ref& a, const volume_ref& b) {
  if (a.memory.steps.empty() || b.memory.steps.empty()) return false;
  std::uintptr_t period = 0;  // the greatest common divisor of all steps
  for (const volume_ref* volume : {&a, &b}) {
    for (const std::ptrdiff_t step : volume->memory.steps) {
      auto rest = static_cast<std::uintptr_t>(step < 0 ? -step : step);
      while (rest != 0) period = std::exchange(rest, period % rest);
    }
  }
  if (period == 0) return false;
  const std::uintptr_t gap =
      ((b.memory.first % period) + period - (a.memory.first % period)) % period;
  return gap >= a.pixel_bytes() && period - gap >= b.pixel_bytes();
}

CLESPAN_DECL void require_sink(std::string_view name, const volume_ref& source,
                               const volume_ref& sink, bool reads_neighbors) {
  require_shape(name, "dst", sink.extents, source.extents);
  if (sink.repeats) fail<argument_error>({name, ": dst shows some pixels more than once"});
  require_apart(name, source, sink, reads_neighbors);
}

CLESPAN_DECL void require_apart(std::string_view name, const volume_ref& source,
                                const volume_ref& sink, bool reads_neighbors) {
  const host_extent& from = source.memory;
  const host_extent& to = sink.memory;
  if (from.end <= to.begin || to.end <= from.begin || interleave(source, sink)) return;
  if ((from.is_only_handle || to.is_only_handle) && from.first == to.first && !reads_neighbors)
    return;
  const bool same_layout =
      from.first == to.first && from.end == to.end &&
      std::equal(from.steps.begin(), from.steps.end(), to.steps.begin(), to.steps.end()) &&
      (!from.steps.empty() || sink.commit);
  if (!same_layout || reads_neighbors) {
    fail<argument_error>({name,
                          ": dst overlaps src, which is only possible if they are the same pixels "
                          "and there is no halo, given or needed"});
  }
}

CLESPAN_DECL array_ref load_box(const stream& line, const volume_ref& source, const box& part,
                                std::mutex& turn, host_cache* cache, std::string_view purpose) {
  array_ref pixels = allocate(line, source.type, source.move ? part.extents : dims{0}, purpose);
  if (!source.move) return pixels;
  pixels.memory->acquire(line, use::write);
  region_transfer(line, direction::to_device, source, turn, cache).move(part, pixels);
  return pixels;
}

CLESPAN_DECL host_ref host_of(const volume_ref& volume, const box& part) {
  const box_runs runs(volume.extents, part);
  if (volume.dense != nullptr && runs.count() == 1) {
    return dense_host(volume.dense + (runs.start(0) * volume.pixel_bytes()));
  }
  host_ref host;
  host.scattered = runs.length() * volume.pixel_bytes() < 64;
  host.move = [&](std::size_t first, std::size_t count, void* chunk) {
    for_each_piece(part, first, count, [&](const box& piece, std::size_t done) {
      volume.move(piece, static_cast<std::byte*>(chunk) + (done * volume.pixel_bytes()));
    });
  };
  return host;
}

CLESPAN_DECL void region_transfer::move(const box& part, const array_ref& array) {
  if (cache_ != nullptr) {
    if (const std::vector<host_box> boxes = cache_->fetch(*volume_, part, *turn_); !boxes.empty()) {
      move_on_bus(host_of(source_over(boxes, volume_->type, volume_->extents), part), array);
      return;
    }
  }
  if (volume_->concurrent) {
    move_on_bus(host_of(*volume_, part), array);
    return;
  }
  if (array.bytes() > buffer_bytes_) {
    buffer_.reset();
    buffer_ = allocate_host(array.bytes());
    buffer_bytes_ = array.bytes();
  }
  if (way_ == direction::to_host) move_on_bus(dense_host(buffer_.get()), array);
  {
    const std::lock_guard lock(*turn_);
    volume_->move(part, buffer_.get());
  }
  if (way_ == direction::to_device) move_on_bus(dense_host(buffer_.get()), array);
}

CLESPAN_DECL void region_transfer::move_on_bus(host_ref host, const array_ref& array) const {
  host.sharers = sharers_;
  cl_mem buffer = array.memory->handle();
  try {
    if (needs_no_staging(host, device_of(line_))) {
      cl::Event completion;
      queue_transfer(line_, way_, buffer, 0, array.bytes(), host.dense, completion);
      wait_for(completion, "moving a tile");
    } else {
      transfer_staged(line_, way_, host, array, buffer);
      wait_for(queue_of(line_)->mark(), "moving a tile");
    }
  } catch (...) {
    clFinish(line_.native_handle());  // both sides are about to be freed
    throw;
  }
}

}  // namespace clespan::detail
