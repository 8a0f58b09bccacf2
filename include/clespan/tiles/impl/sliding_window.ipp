#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <clespan/tiles/region_transfer.hpp>
#include <clespan/tiles/sliding_window.hpp>

namespace clespan::detail {

CLESPAN_DECL slice_window::slice_window(volume_ref source, std::size_t axis, std::size_t slices,
                                        const stream& line)
    : source_(std::move(source)), axis_(axis), slices_(slices) {
  if (axis >= source_.extents.size()) {
    fail<shape_error>({name, ": a volume of shape ", source_.extents, " has no axis ", axis});
  }
  if (slices == 0) fail<argument_error>({name, ": slices is 0, but must be 1 or more"});
  dims extents = source_.extents;
  extents[axis] = slices;
  window_ = allocate(line, source_.type, extents, name);
  spare_ = allocate(line, source_.type, extents, name);
  if (done()) return;
  for (std::size_t slot = 0; slot < slices; ++slot) {
    if (slot > 0 && slice_at(0, slot) == slice_at(0, slot - 1)) {
      copy_pixels(line, slot_of(window_, slot - 1), slot_of(window_, slot), name);
    } else {
      load(slice_at(0, slot), slot_of(window_, slot));
    }
  }
}

CLESPAN_DECL void slice_window::advance() {
  require_slice("advance");
  if (index_ + 1 < length()) {
    const stream line = window_.home();
    const std::size_t last = slices_ - 1;
    shift_into_spare();
    const std::size_t entering = slice_at(index_ + 1, last);
    if (entering == slice_at(index_, last)) {
      copy_pixels(line, slot_of(window_, last), slot_of(spare_, last), name);
    } else {
      load(entering, slot_of(spare_, last));
    }
    std::swap(window_, spare_);
  }
  ++index_;
}

CLESPAN_DECL void slice_window::store(const array_ref& result, const volume_ref& sink) const {
  require_slice("store");
  // A slice is on the device by the time that its result is written over it.
  require_sink(name, source_, sink, false);
  const box part = slice_box(index_);
  array_ref slice = result;
  if (result.extents.size() < part.extents.size()) {
    dims expected = part.extents;
    expected.erase(expected.begin() + static_cast<std::ptrdiff_t>(axis_));
    require_shape(name, "the result", result.extents, expected);
  } else if (result.extents != part.extents) {
    require_shape(name, "the result", result.extents, window_.extents);
    slice = slot_of(result, centre());
  }
  move_slice(direction::to_host, sink, part, slice);
}

CLESPAN_DECL void slice_window::require_slice(std::string_view call) const {
  if (done()) fail<argument_error>({name, ": ", call, " after the last of ", length(), " slices"});
}

CLESPAN_DECL std::size_t slice_window::slice_at(std::size_t index, std::size_t slot) const {
  return std::clamp(index + slot, centre(), centre() + length() - 1) - centre();
}

CLESPAN_DECL box slice_window::slice_box(std::size_t index) const {
  box part = box_over(source_.extents);
  part.origin[axis_] = index;
  part.extents[axis_] = 1;
  return part;
}

CLESPAN_DECL array_ref slice_window::slot_of(const array_ref& array, std::size_t slot) const {
  const box part = slice_box(slot);
  return box_of(array, part.origin, part.extents, name);
}

// One flat copy does for any axis: what it wraps round lands in the last slot, which is replaced.
CLESPAN_DECL void slice_window::shift_into_spare() const {
  const std::size_t total = window_.size();
  if (total == 0 || slices_ == 1) return;
  const std::size_t step = dense_strides(window_.extents)[axis_];
  copy_pixels(window_.home(), box_of(reshape_of(window_, {total}), {step}, {total - step}, name),
              box_of(reshape_of(spare_, {total}), {0}, {total - step}, name), name);
}

CLESPAN_DECL void slice_window::move_slice(direction way, const volume_ref& volume, const box& part,
                                           const array_ref& array) {
  if (array.size() == 0) return;
  if (volume.concurrent) {
    transfer(array.home(), way, host_of(volume, part), array);
    return;
  }
  const std::shared_ptr<void> buffer = allocate_host(array.bytes());
  if (way == direction::to_device) volume.move(part, buffer.get());
  transfer(array.home(), way, dense_host(buffer.get()), array);
  if (way == direction::to_host) volume.move(part, buffer.get());
}

}  // namespace clespan::detail
