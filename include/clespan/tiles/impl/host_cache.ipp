#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/base/host_array.hpp>
#include <clespan/base/parallel.hpp>
#include <clespan/runtime/memory_pool.hpp>
#include <clespan/tiles/host_cache.hpp>

namespace clespan::detail {

/// What is worth reading at once: whole blocks, and no less of a row than a page of a file.
CLESPAN_DECL dims cell_of(const volume_ref& source) {
  dims cell(source.extents.size(), 1);
  for (std::size_t axis = 0; axis < source.block.size(); ++axis) {
    cell[axis] = std::clamp<std::size_t>(source.block[axis], 1, source.extents[axis]);
  }
  if (cell.back() == 1) cell.back() = 4096 / source.pixel_bytes();
  return cell;
}

/// The cells that `part` touches, as far as the volume goes.
CLESPAN_DECL box in_whole_cells(box part, const dims& cell, const dims& volume) {
  for (std::size_t axis = 0; axis < cell.size(); ++axis) {
    const std::size_t end = divide_up(part.origin[axis] + part.extents[axis], cell[axis]);
    part.origin[axis] -= part.origin[axis] % cell[axis];
    part.extents[axis] = (std::min)(end * cell[axis], volume[axis]) - part.origin[axis];
  }
  return part;
}

/// The first cells of a box, up to `pixels` in all, or else its first cell alone.
CLESPAN_DECL box first_cells(box part, const dims& cell, std::size_t pixels) {
  for (std::size_t axis = 0; axis < cell.size() && part.size() > pixels; ++axis) {
    const std::size_t layers = pixels / (part.size() / part.extents[axis]) / cell[axis];
    part.extents[axis] =
        (std::min)(part.extents[axis], (std::max)(layers, std::size_t{1}) * cell[axis]);
  }
  return part;
}

CLESPAN_DECL std::size_t host_threads() {
  return (std::max)(1U, std::thread::hardware_concurrency());
}

/// The most pixels for one call. A source that is not concurrent gets all that is missing of a
/// tile, which it can share among threads of its own.
CLESPAN_DECL std::size_t pixels_in_a_call(const volume_ref& source, const box& all) {
  constexpr std::size_t least_bytes = std::size_t{2} << 20U;
  if (!source.concurrent) return all.size();
  return (std::max)(least_bytes / source.pixel_bytes(), all.size() / host_threads());
}

/// Cuts `missing` into the boxes to read, until `room` gives no memory for the next.
CLESPAN_DECL std::vector<host_box> plan_reads(
    std::vector<box> missing, const dims& cell, function_ref<std::size_t()> most_pixels,
    function_ref<std::shared_ptr<void>(const box&)> room) {
  std::vector<host_box> planned;
  std::reverse(missing.begin(), missing.end());
  while (!missing.empty()) {
    const box whole = missing.back();
    missing.pop_back();
    const box first = first_cells(whole, cell, most_pixels());
    std::shared_ptr<void> pixels = room(first);
    if (!pixels) break;
    planned.push_back({first, std::move(pixels)});
    const std::vector<box> rest = outside_of({planned.back()}, whole);
    missing.insert(missing.end(), rest.rbegin(), rest.rend());
  }
  return planned;
}

CLESPAN_DECL void read_boxes(const volume_ref& source, const std::vector<host_box>& boxes,
                             std::mutex& turn) {
  if (boxes.empty()) return;
  std::unique_lock lock(turn, std::defer_lock);
  if (!source.concurrent) lock.lock();
  for_each_in_parallel(
      boxes.size(), source.concurrent ? (std::min)(boxes.size(), host_threads()) : 1,
      [&](std::size_t index) { source.move(boxes[index].place, boxes[index].pixels.get()); });
}

CLESPAN_DECL std::vector<host_box> host_cache::fetch(const volume_ref& source, const box& part,
                                                     std::mutex& turn) {
  if (!keeps_source_) return {};
  if (!source_.covers(part)) fill(source, part, turn);
  std::vector<host_box> boxes = source_.touching(part);
  if (boxes.empty()) return boxes;
  const std::vector<host_box> passing = plan_reads(
      outside_of(boxes, part), cell_of(source), [&] { return pixels_in_a_call(source, part); },
      [&](const box& piece) { return allocate_host(piece.size() * source.pixel_bytes()); });
  read_boxes(source, passing, turn);
  boxes.insert(boxes.end(), passing.begin(), passing.end());
  return boxes;
}

CLESPAN_DECL void host_cache::fill(const volume_ref& source, const box& part, std::mutex& turn) {
  const std::lock_guard lock(filling_);
  if (source_.is_full()) return;
  const dims cell = cell_of(source);
  const box wanted = in_whole_cells(part, cell, source.extents);
  const std::size_t pixel_bytes = source.pixel_bytes();
  const std::vector<host_box> fresh = plan_reads(
      outside_of(source_.touching(wanted), wanted), cell,
      [&] { return (std::min)(pixels_in_a_call(source, wanted), free_bytes() / pixel_bytes); },
      [&](const box& piece) { return take(piece.size() * pixel_bytes, true); });
  try {
    read_boxes(source, fresh, turn);
  } catch (...) {
    for (const host_box& unread : fresh) give_back(unread.place.size() * pixel_bytes);
    throw;
  }
  for (const host_box& filled : fresh) source_.add(filled);
}

CLESPAN_DECL std::shared_ptr<void> host_cache::take(std::size_t bytes, bool for_source) {
  const std::lock_guard lock(counting_);
  if (bytes > free_ || (!for_source && free_ - bytes < claimed_)) return nullptr;
  // The work can do without a cache, but not without the memory that this would take from it.
  if (!leaves_room_on_host((std::max)(bytes, std::size_t{4} << 20U))) return nullptr;
  std::shared_ptr<void> pixels = allocate_host(bytes);
  free_ -= bytes;
  if (for_source) claimed_ -= (std::min)(claimed_, bytes);
  return pixels;
}

CLESPAN_DECL void host_cache::give_back(std::size_t bytes) {
  const std::lock_guard lock(counting_);
  free_ += bytes;
}

CLESPAN_DECL std::size_t host_cache::free_bytes() {
  const std::lock_guard lock(counting_);
  return free_;
}

}  // namespace clespan::detail
