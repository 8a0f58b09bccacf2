#pragma once

#include <algorithm>
#include <cstddef>

#include <clespan/tiles/grid.hpp>

namespace clespan::detail {

CLESPAN_DECL box core_in_tile(const tile_place& place) {
  return seen_from(place.outer, place.core);
}

CLESPAN_DECL array_ref core_of(const array_ref& pixels, const tile_place& place) {
  return part_of(pixels, place.outer, place.core);
}

CLESPAN_DECL void tile_grid::set_core(std::size_t axis, std::size_t extent) {
  core[axis] = extent;
  counts[axis] = extent == 0 ? 0 : divide_up(region.extents[axis], extent);
}

CLESPAN_DECL dims tile_grid::outer() const {
  dims extents = core;
  for (std::size_t axis = 0; axis < core.size(); ++axis) extents[axis] = outer_extent(axis);
  return extents;
}

CLESPAN_DECL box tile_grid::cores_of(box tiles) const {
  for (std::size_t axis = 0; axis < core.size(); ++axis) {
    const std::size_t start = tiles.origin[axis] * core[axis];
    tiles.origin[axis] = region.origin[axis] + start;
    tiles.extents[axis] =
        (std::min)(tiles.extents[axis] * core[axis], region.extents[axis] - start);
  }
  return tiles;
}

CLESPAN_DECL tile_place tile_grid::at(std::size_t index) const {
  tile_place place{index, {}, {}, 0, false, halo, volume};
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

CLESPAN_DECL tile_place tile_grid::probe() const {
  tile_place place{0, {region.origin, core}, region, 0, true, halo, volume};
  for (std::size_t axis = 0; axis < core.size(); ++axis) {
    place.core.origin[axis] += (region.extents[axis] - core[axis]) / 2;
    widen(place, axis, outer_extent(axis));
  }
  return place;
}

CLESPAN_DECL void tile_grid::widen(tile_place& place, std::size_t axis, std::size_t extent) const {
  const std::size_t start = place.core.origin[axis];
  place.outer.origin[axis] =
      (std::min)(start - (std::min)(start, halo[axis]), volume[axis] - extent);
  place.outer.extents[axis] = extent;
}

}  // namespace clespan::detail
