#pragma once

// Handing the pixels of an image to the threads that encode them.

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string_view>

#include <clespan/io/impl/image_writer.hpp>
#include <clespan/io/impl/pieces.hpp>
#include <clespan/io/impl/spares.hpp>
#include <clespan/io/impl/strided.hpp>
#include <clespan/tiles/regions.hpp>

namespace clespan::detail {

/// The axes of a plan in the order of a file, which may have more.
class axis_order {
 public:
  axis_order(const image_plan& plan, std::string_view names) : rank_(plan.axes.size()) {
    for (const char name : names) {
      places_.push_back(plan.axes.find(name));
      extents_.push_back(plan.extent(name));
    }
  }

  [[nodiscard]] const dims& extents() const { return extents_; }

  /// Values for the plan's axes, as the file has them.
  [[nodiscard]] dims to_file(const dims& values, std::size_t of_absent) const {
    dims ordered;
    for (const std::size_t place : places_) {
      ordered.push_back(place < rank_ ? values[place] : of_absent);
    }
    return ordered;
  }

  [[nodiscard]] box to_file(const box& part) const {
    return {to_file(part.origin, 0), to_file(part.extents, 1)};
  }

  [[nodiscard]] box from_file(const box& part) const {
    box own = box_over(dims(rank_));
    for (std::size_t axis = 0; axis < places_.size(); ++axis) {
      if (places_[axis] >= rank_) continue;
      own.origin[places_[axis]] = part.origin[axis];
      own.extents[places_[axis]] = part.extents[axis];
    }
    return own;
  }

 private:
  std::size_t rank_;
  dims places_;
  dims extents_;
};

/// The pixels to be written, in the order of a file. Several threads may take them at once.
class ordered_pixels {
 public:
  ordered_pixels(const image_plan& plan, const volume_ref& volume, std::string_view names)
      : order_(plan, names), volume_(&volume), steps_(steps_of(box_over(volume.extents))) {}

  [[nodiscard]] const dims& extents() const { return order_.extents(); }
  [[nodiscard]] std::size_t size() const { return dense_bytes(extents(), 1); }
  [[nodiscard]] std::size_t pixel_bytes() const { return volume_->pixel_bytes(); }

  void copy(const box& part, const strided_pixels& into) {
    const std::size_t bytes = volume_->pixel_bytes();
    if (volume_->dense != nullptr) {
      copy_strided(volume_->dense + offset_within(box_over(extents()), part, steps_), steps_, into,
                   part.extents, bytes);
      return;
    }
    const box own = order_.from_file(part);
    const dims steps = steps_of(own);
    if (lie_alike(part.extents, steps, into.steps)) {
      fetch(own, into.first);
      return;
    }
    buffers_.lend([&](work_buffer& buffer) {
      std::byte* pixels = buffer.room_for(part.size() * bytes);
      fetch(own, pixels);
      copy_strided(pixels, steps, into, part.extents, bytes);
    });
  }

  /// Calls `use` with `count` pixels from the `first` on.
  void with_range(std::size_t first, std::size_t count, std::endian order,
                  function_ref<void(const std::byte*)> use) {
    const std::size_t bytes = volume_->pixel_bytes();
    if (volume_->dense != nullptr && order == std::endian::native &&
        lie_alike(extents(), steps_, dense_steps(extents(), bytes))) {
      use(volume_->dense + (first * bytes));
      return;
    }
    buffers_.lend([&](work_buffer& buffer) {
      std::byte* pixels = buffer.room_for(count * bytes);
      for_each_piece(box_over(extents()), first, count, [&](const box& piece, std::size_t done) {
        copy(piece, {pixels + (done * bytes), dense_steps(piece.extents, bytes)});
      });
      reorder_bytes(pixels, count, bytes, order);
      use(pixels);
    });
  }

 private:
  [[nodiscard]] dims steps_of(const box& own) const {
    return order_.to_file(dense_steps(own.extents, volume_->pixel_bytes()), 0);
  }

  void fetch(const box& own, std::byte* pixels) {
    std::unique_lock lock(turn_, std::defer_lock);
    if (!volume_->concurrent) lock.lock();
    volume_->move(own, pixels);
  }

  axis_order order_;
  const volume_ref* volume_;
  dims steps_;
  std::mutex turn_;
  spares<work_buffer> buffers_;
};

/// What a thread encodes at once: up to what a transfer from a device moves in one go, but less of
/// a small image, which should still keep all cores busy.
inline std::size_t encoded_piece_bytes(std::size_t image_bytes) {
  return std::clamp<std::size_t>(image_bytes / 64, 1U << 17U, 2U << 20U);
}

/// Waits until all earlier tasks have stored theirs, and then calls its argument.
using in_turn = function_ref<void(function_ref<void()>)>;

/// Runs tasks on all cores. Each hands its result to `in_turn` once.
inline void encode_in_order(std::size_t count, std::size_t bytes_each,
                            function_ref<void(std::size_t, in_turn)> task) {
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t next = 0;
  bool failed = false;
  for_each_in_parallel(count, io_threads(count, 3 * bytes_each), [&](std::size_t index) {
    try {
      task(index, [&](function_ref<void()> store) {
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return next == index || failed; });
        if (failed) return;
        lock.unlock();
        store();
        lock.lock();
        ++next;
        changed.notify_all();
      });
    } catch (...) {
      const std::lock_guard lock(mutex);
      failed = true;
      changed.notify_all();
      throw;
    }
  });
}

}  // namespace clespan::detail
