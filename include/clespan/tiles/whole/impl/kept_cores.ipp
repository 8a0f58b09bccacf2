#pragma once

#include <optional>
#include <vector>

#include <clespan/array/staging.hpp>
#include <clespan/tiles/region_transfer.hpp>
#include <clespan/tiles/whole/kept_cores.hpp>

namespace clespan::detail {

CLESPAN_DECL std::optional<array_ref> kept_cores::find(const operation& op, const box& core) const {
  const std::vector<host_box> boxes = store_.touching(core);
  if (!outside_of(boxes, core).empty()) return std::nullopt;
  array_ref pixels = op.temporary(type_, core.extents);
  const volume_ref held = source_over(boxes, type_, volume_);
  const bool is_one_box = boxes.size() == 1 && boxes.front().place == core;
  transfer(op.line(), direction::to_device,
           is_one_box ? dense_host(boxes.front().pixels.get()) : host_of(held, core), pixels);
  return pixels;
}

CLESPAN_DECL void kept_cores::offer(const operation& op, const box& core, const array_ref& pixels) {
  if (!is_open_ || store_.is_full() || !store_.touching(core).empty()) return;
  const host_box kept{core, room_->take_spare(pixels.bytes())};
  if (!kept.pixels) return;
  bytes_ += pixels.bytes();
  download_into(kept.pixels.get(), op.line(), pixels);
  store_.add(kept);
}

}  // namespace clespan::detail
