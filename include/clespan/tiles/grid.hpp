#pragma once

#include <algorithm>
#include <cstddef>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// One tile, in the coordinates of the volume.
struct tile_place {
  std::size_t index = 0;
  box core;              // the pixels that it is responsible for
  box outer;             // those with their halo
  std::size_t lane = 0;  // which of the job's devices has it
  bool probe = false;    // it only measures memory, and its result is dropped
};

/// The core of an array that has the shape of a whole tile.
inline array_ref core_of(const array_ref& pixels, const tile_place& place) {
  dims origin = place.core.origin;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) origin[axis] -= place.outer.origin[axis];
  return box_of(pixels, origin, place.core.extents, "tile");
}

/// A region of a volume, cut into cores of one shape. The last of each axis may be shorter.
struct tile_grid {
  dims volume;
  dims halo;
  box region;
  dims core;
  dims counts;

  void set_core(std::size_t axis, std::size_t extent) {
    core[axis] = extent;
    counts[axis] = extent == 0 ? 0 : divide_up(region.extents[axis], extent);
  }

  [[nodiscard]] std::size_t size() const { return dense_bytes(counts, 1); }

  [[nodiscard]] std::size_t outer_extent(std::size_t axis) const {
    return (std::min)(volume[axis], core[axis] + (2 * halo[axis]));
  }

  /// The shape that no tile exceeds.
  [[nodiscard]] CLESPAN_HOST_CONTROL dims outer() const {
    dims extents = core;
    for (std::size_t axis = 0; axis < core.size(); ++axis) extents[axis] = outer_extent(axis);
    return extents;
  }

  /// The pixels of a box of tiles.
  [[nodiscard]] CLESPAN_HOST_CONTROL box cores_of(box tiles) const {
    for (std::size_t axis = 0; axis < core.size(); ++axis) {
      const std::size_t start = tiles.origin[axis] * core[axis];
      tiles.origin[axis] = region.origin[axis] + start;
      tiles.extents[axis] =
          (std::min)(tiles.extents[axis] * core[axis], region.extents[axis] - start);
    }
    return tiles;
  }

  /// A tile, counted in row-major order.
  [[nodiscard]] CLESPAN_HOST_CONTROL tile_place at(std::size_t index) const {
    tile_place place;
    place.index = index;
    for_each_piece(box_over(counts), index, 1,
                   [&](const box& tile, std::size_t) { place.core = cores_of(tile); });
    place.outer = place.core;
    // Tiles at an edge reach further inward. One layer of tiles then has one shape, and the pool
    // can hand the same buffers to each.
    for (std::size_t axis = 1; axis < core.size(); ++axis) {
      if (halo[axis] > 0) widen(place, axis, outer_extent(axis));
    }
    const std::size_t start = place.core.origin[0];
    const std::size_t end = (std::min)(volume[0], start + place.core.extents[0] + halo[0]);
    widen(place, 0, end - start + (std::min)(start, halo[0]));
    return place;
  }

  /// The tile whose core holds a pixel of the region.
  [[nodiscard]] CLESPAN_HOST_CONTROL tile_place holding(const dims& pixel) const {
    std::size_t index = 0;
    for (std::size_t axis = 0; axis < core.size(); ++axis) {
      index = (index * counts[axis]) + ((pixel[axis] - region.origin[axis]) / core[axis]);
    }
    return at(index);
  }

  /// A tile of the full shape, from the middle of the region.
  [[nodiscard]] CLESPAN_HOST_CONTROL tile_place probe() const {
    tile_place place{0, {region.origin, core}, region, 0, true};
    for (std::size_t axis = 0; axis < core.size(); ++axis) {
      place.core.origin[axis] += (region.extents[axis] - core[axis]) / 2;
      widen(place, axis, outer_extent(axis));
    }
    return place;
  }

 private:
  void widen(tile_place& place, std::size_t axis, std::size_t extent) const {
    const std::size_t start = place.core.origin[axis];
    place.outer.origin[axis] =
        (std::min)(start - (std::min)(start, halo[axis]), volume[axis] - extent);
    place.outer.extents[axis] = extent;
  }
};

}  // namespace clespan::detail
