#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include <clespan/tiles/host_boxes.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<box> outside_of(const std::vector<host_box>& boxes, const box& part) {
  std::vector<box> left{part};
  for (const host_box& held : boxes) {
    for (const box& each : std::exchange(left, {})) append_difference(each, held.place, left);
  }
  std::sort(left.begin(), left.end(),
            [](const box& a, const box& b) { return a.origin < b.origin; });
  return left;
}

/// Copies what `from` has of the box `to`, whose dense pixels are at `pixels`.
CLESPAN_DECL void copy_overlap(const host_box& from, const box& to, std::byte* pixels,
                               std::size_t pixel_bytes) {
  if (!intersect(from.place, to)) return;
  const box shared = overlap_of(from.place, to);
  const box in_from = seen_from(from.place, shared);
  const box in_to = seen_from(to, shared);
  const box_runs read(from.place.extents, in_from);
  const box_runs written(to.extents, in_to);
  const std::size_t length = (std::min)(read.length(), written.length());  // divides the other
  const auto* held = static_cast<const std::byte*>(from.pixels.get());
  for (std::size_t done = 0, size = shared.size(); done < size; done += length) {
    const auto offset = [&](const box_runs& runs) {
      return (runs.start(done / runs.length()) + (done % runs.length())) * pixel_bytes;
    };
    std::memcpy(pixels + offset(written), held + offset(read), length * pixel_bytes);
  }
}

CLESPAN_DECL volume_ref source_over(const std::vector<host_box>& boxes, pixel_type type,
                                    const dims& extents) {
  volume_ref source;
  source.type = type;
  source.extents = extents;
  source.concurrent = true;
  source.move = [&boxes, bytes = facts(type).bytes](const box& part, void* pixels) {
    for (const host_box& held : boxes) {
      copy_overlap(held, part, static_cast<std::byte*>(pixels), bytes);
    }
  };
  return source;
}

CLESPAN_DECL std::vector<host_box> box_store::touching(const box& part) const {
  std::vector<host_box> found;
  const std::lock_guard lock(mutex_);
  for (const host_box& held : boxes_) {
    if (intersect(held.place, part)) found.push_back(held);
  }
  return found;
}

CLESPAN_DECL bool box_store::is_full() const {
  constexpr std::size_t most_boxes = 16384;
  const std::lock_guard lock(mutex_);
  return boxes_.size() >= most_boxes;
}

CLESPAN_DECL void box_store::add(const host_box& filled) {
  const std::lock_guard lock(mutex_);
  boxes_.push_back(filled);
}

}  // namespace clespan::detail
