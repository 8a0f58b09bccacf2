#pragma once

// Grids of blocks.

#include <cstddef>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// A place's position in the row-major order of a grid.
inline std::size_t number_in(const dims& grid, const dims& place) {
  std::size_t number = 0;
  for (std::size_t axis = 0; axis < grid.size(); ++axis)
    number = (number * grid[axis]) + place[axis];
  return number;
}

inline dims place_in(const dims& grid, std::size_t number) {
  dims place(grid.size());
  for (std::size_t axis = grid.size(); axis-- > 0; number /= grid[axis])
    place[axis] = number % grid[axis];
  return place;
}

/// Calls `visit` with the place in the grid and the box of each cell that `part` touches. Cells at
/// the edge keep their full size.
inline void for_each_cell(const box& part, const dims& cell,
                          function_ref<void(const dims&, const box&)> visit) {
  box places = part;
  for (std::size_t axis = 0; axis < cell.size(); ++axis) {
    places.origin[axis] = part.origin[axis] / cell[axis];
    places.extents[axis] =
        divide_up(part.origin[axis] + part.extents[axis], cell[axis]) - places.origin[axis];
  }
  for (std::size_t turn = 0, count = places.size(); turn < count; ++turn) {
    dims place = place_in(places.extents, turn);
    box own = box_over(cell);
    for (std::size_t axis = 0; axis < cell.size(); ++axis) {
      place[axis] += places.origin[axis];
      own.origin[axis] = place[axis] * cell[axis];
    }
    visit(place, own);
  }
}

}  // namespace clespan::detail
