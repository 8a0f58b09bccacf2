#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <clespan/array/storage.hpp>
#include <clespan/tiles/contents.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t last_offset(const array_ref& array) {
  const dims strides = strides_of(array);
  std::size_t last = array.offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    last += (array.extents[axis] - 1) * strides[axis];
  }
  return last;
}

CLESPAN_DECL tile_contents::tile_contents(const dims& tile, box core, dims volume)
    : tile_(box_over(tile)), core_(std::move(core)), volume_(std::move(volume)) {}

CLESPAN_DECL std::optional<tile_data> tile_contents::find(const array_ref& array) const {
  if (array.size() == 0) return std::nullopt;
  const std::vector<const patch*> patches = patches_under(array);
  if (patches.empty()) {
    // A region of another channel, cut to match the tile.
    const bool is_region = array.offset != 0 || !array.strides.empty() ||
                           array.memory->bytes() / array.pixel_bytes() >= dense_bytes(volume_, 1);
    if (array.extents != tile_.extents || !is_region) return std::nullopt;
  }
  tile_data found{spot_among(patches, array), dims(tile_.extents.size())};
  bool moved = false;
  for (const patch* each : patches) {
    // Slices across a fast axis take turns in memory.
    if (found.spot && each->part && overlap_of(*each->part, found.spot->part).size() == 0) continue;
    raise_to(found.reach, each->reach);
    moved = moved || !each->part;
  }
  if (moved) found.spot.reset();
  found.is_patchy = found.spot && leave_gaps(patches, found.spot->part);
  return found;
}

CLESPAN_DECL std::optional<box> tile_contents::fixed_part(const array_ref& array) const {
  for (const patch* each : patches_under(array)) {
    if (replaces(array, *each)) continue;
    if (auto spot = spot_in(*each, array)) return std::move(spot->part);
  }
  return std::nullopt;
}

CLESPAN_DECL void tile_contents::put(const array_ref& array, const std::optional<box>& part,
                                     const dims& reach) {
  std::vector<patch>& patches = patches_[array.memory];
  std::erase_if(patches, [&](const patch& older) { return replaces(array, older); });
  patches.push_back(patch_of(array, part));
  patches.back().reach = reach;
}

CLESPAN_DECL tile_contents::patch tile_contents::patch_of(const array_ref& array,
                                                          const std::optional<box>& part) {
  patch made{array.offset, last_offset(array), {}, {}, {}};
  if (!part || part->size() != array.size()) return made;
  const dims strides = strides_of(array);
  made.steps = dense_strides(part->extents);
  std::size_t own = 0;
  for (std::size_t axis = 0; axis < made.steps.size(); ++axis) {
    if (part->extents[axis] == 1) {
      made.steps[axis] = 0;
    } else if (!array.strides.empty()) {
      while (array.extents[own] == 1) ++own;
      if (array.extents[own] != part->extents[axis]) return made;
      made.steps[axis] = strides[own++];
    }
  }
  made.part = part;
  return made;
}

CLESPAN_DECL bool tile_contents::replaces(const array_ref& array, const patch& older) {
  if (array.strides.empty()) {
    return array.offset <= older.first && older.last < array.offset + array.size();
  }
  return older.first == array.offset && older.last == last_offset(array) && older.part &&
         patch_of(array, older.part).steps == older.steps;
}

// Whether `piece` lies in memory where `whole` has that part of the tile.
CLESPAN_DECL bool tile_contents::agree(const patch& whole, const patch& piece) {
  if (!whole.part || !piece.part || overlap_of(*whole.part, *piece.part) != *piece.part) {
    return false;
  }
  std::size_t first = whole.first;
  for (std::size_t axis = 0; axis < whole.steps.size(); ++axis) {
    if (piece.steps[axis] != 0 && piece.steps[axis] != whole.steps[axis]) return false;
    first += (piece.part->origin[axis] - whole.part->origin[axis]) * whole.steps[axis];
  }
  return first == piece.first;
}

CLESPAN_DECL std::vector<const tile_contents::patch*> tile_contents::patches_under(
    const array_ref& array) const {
  std::vector<const patch*> found;
  const auto known = patches_.find(array.memory);
  if (known == patches_.end()) return found;
  const std::size_t last = last_offset(array);
  for (std::size_t index = known->second.size(); index-- > 0;) {
    const patch& each = known->second[index];
    if (each.first <= last && array.offset <= each.last) found.push_back(&each);
  }
  return found;
}

CLESPAN_DECL std::optional<tile_spot> tile_contents::spot_in(const patch& whole,
                                                             const array_ref& array) const {
  if (!whole.part || array.offset < whole.first || last_offset(array) > whole.last) {
    return std::nullopt;
  }
  const box& all = *whole.part;
  const std::size_t rank = all.extents.size();
  tile_spot spot{{all.origin, dims(rank, 1)}, dims(array.extents.size())};
  std::size_t rest = array.offset - whole.first;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (whole.steps[axis] == 0) continue;
    spot.part.origin[axis] += rest / whole.steps[axis];
    rest %= whole.steps[axis];
  }
  const dims strides = strides_of(array);
  bool matches = rest == 0;
  for (std::size_t own = 0, axis = 0; matches && own < strides.size(); ++own) {
    if (array.extents[own] == 1) continue;
    while (axis < rank && whole.steps[axis] != strides[own]) ++axis;
    matches = axis < rank;
    if (!matches) break;
    spot.axes[own] = std::size_t{1} << axis;
    spot.part.extents[axis++] = array.extents[own];
  }
  if (matches && overlap_of(all, spot.part) == spot.part) {
    guess_thin_axes(spot);
    return spot;
  }
  if (!array.strides.empty() || whole.last - whole.first + 1 != all.size()) return std::nullopt;
  std::vector<box> pieces;
  for_each_piece(all, array.offset - whole.first, array.size(),
                 [&](const box& piece, std::size_t) { pieces.push_back(piece); });
  if (pieces.size() != 1) return std::nullopt;
  return tile_spot{pieces.front(), {}};
}

CLESPAN_DECL std::optional<tile_spot> tile_contents::spot_among(
    const std::vector<const patch*>& patches, const array_ref& array) const {
  for (const patch* each : patches) {
    if (auto spot = spot_in(*each, array)) return spot;
  }
  // A tile or a core may have been put together from pieces.
  for (const box* part : {&tile_, &core_}) {
    if (array.extents != part->extents) continue;
    const patch whole = patch_of(array, *part);
    const auto fits = [&](const patch* piece) { return agree(whole, *piece); };
    if (std::all_of(patches.begin(), patches.end(), fits)) return spot_in(whole, array);
  }
  return std::nullopt;
}

CLESPAN_DECL bool tile_contents::leave_gaps(const std::vector<const patch*>& patches,
                                            const box& part) const {
  std::size_t covered = 0;
  bool along_cut = false;
  for (const patch* each : patches) {
    if (!each->part) continue;
    const box piece = overlap_of(*each->part, part);
    if (piece == part) break;
    if (piece.size() == 0) continue;
    covered += piece.size();
    for (std::size_t axis = 0; axis < volume_.size(); ++axis) {
      along_cut = along_cut || (piece.extents[axis] != part.extents[axis] &&
                                tile_.extents[axis] != volume_[axis]);
    }
  }
  return along_cut && covered < part.size();
}

// An axis of extent 1 has no stride to tell it by. It may be any that its neighbors leave room for.
CLESPAN_DECL void tile_contents::guess_thin_axes(tile_spot& spot) const {
  const dims known = spot.axes;
  const std::size_t rank = tile_.extents.size();
  for (std::size_t own = 0; own < known.size(); ++own) {
    if (known[own] != 0) continue;
    std::size_t thin = 0;
    std::size_t sliced = 0;
    for (std::size_t axis = own; axis < rank && axis + known.size() <= rank + own; ++axis) {
      bool fits = spot.part.extents[axis] == 1;
      for (std::size_t other = 0; other < known.size(); ++other) {
        const auto at = static_cast<std::size_t>(std::countr_zero(known[other]));
        if (known[other] != 0) fits = fits && (other < own ? at < axis : at > axis);
      }
      if (fits) (tile_.extents[axis] == 1 ? thin : sliced) |= std::size_t{1} << axis;
    }
    spot.axes[own] = thin != 0 ? thin : sliced;
    // A reshape has made it up. Along one of the tile's own thin axes, it may still stand for that.
    for (std::size_t axis = 0; thin == 0 && sliced == 0 && axis < rank; ++axis) {
      if (tile_.extents[axis] == 1) spot.axes[own] |= std::size_t{1} << axis;
    }
  }
}

}  // namespace clespan::detail
