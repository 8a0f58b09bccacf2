#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <clespan/tiles/planner.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t working_memory::bytes(std::size_t pixels) const {
  if (pixels <= least_pixels) return least_bytes;
  constexpr double rounding = 1.08;  // the pool adds up to a sixteenth
  constexpr double small_tables = 2048;
  const double line =
      static_cast<double>(least_bytes) + (per_pixel * static_cast<double>(pixels - least_pixels));
  return static_cast<std::size_t>((std::min)((line * rounding) + small_tables, 1e18));
}

CLESPAN_DECL std::size_t tile_planner::peak_bytes(const tile_grid& grid) const {
  if (grid.size() == 0) return 0;
  const dims outer = grid.outer();
  return ((std::min)(input_buffers, grid.size()) *
          pool->size_class(dense_bytes(outer, source_bytes))) +
         (sink_bytes == 0 ? 0 : pool->size_class(dense_bytes(grid.core, sink_bytes))) +
         working.bytes(pixels_of(grid));
}

CLESPAN_DECL tile_grid tile_planner::cut(const box& region, std::size_t longest) const {
  tile_grid grid{volume, halo, region, volume, volume};
  for (std::size_t axis = 0; axis < volume.size(); ++axis) {
    const std::size_t most = axis == spanned_axis ? SIZE_MAX : (std::min)(largest[axis], longest);
    grid.set_core(axis, (std::min)(region.extents[axis], most));
  }
  return grid;
}

CLESPAN_DECL tile_grid tile_planner::choose(const box& region, std::size_t most_pixels) const {
  // Several tiles for each device even out their speeds.
  const std::size_t most_core = lanes == 1 ? SIZE_MAX : divide_up(region.size(), 4 * lanes);
  search state{cut(region, SIZE_MAX), smallest(region), most_pixels, most_core};
  if (state.largest.size() == 0 || fits(state, state.largest)) return state.largest;
  if (fits(state, state.best)) {
    explore(state, state.best, volume.size() - 1, 1);
    return state.best;
  }
  // A single tile needs only one input buffer.
  const bool single = peak_bytes(state.largest) < peak_bytes(state.best);
  tile_grid grid = single ? state.largest : state.best;
  if (peak_bytes(grid) > budget) {
    fail<out_of_memory>({name, ": the smallest tile, of shape ", grid.outer(),
                         " with its halo, needs ", peak_bytes(grid), " bytes, but the budget is ",
                         budget});
  }
  return grid;
}

CLESPAN_DECL bool tile_planner::fits(const search& state, const tile_grid& grid) const {
  return pixels_of(grid) <= state.most_pixels && dense_bytes(grid.core, 1) <= state.most_core &&
         peak_bytes(grid) <= budget;
}

// How often each pixel is read, as far as one axis is to blame.
CLESPAN_DECL double tile_planner::reads(const tile_grid& grid, std::size_t axis) const {
  constexpr double scattering = 1.1;  // whole rows and planes are worth some halo
  const bool is_cut = grid.counts[axis] > 1;
  std::size_t read = (std::min)(volume[axis], grid.outer_extent(axis) + block[axis] - 1);
  // Even a thin last layer of tiles reads its halo.
  if (axis == 0 && is_cut) read = (std::max)(read, grid.core[0] + (2 * halo[0]));
  return static_cast<double>(read) / static_cast<double>(grid.core[axis]) *
         (axis > 0 && is_cut ? scattering : 1);
}

// Tries ever more even cuts of `axis`, in a grid that fits and is still smallest up to that axis.
// The slowest axis takes up what memory is left, so the tiles do not depend on the volume's
// depth.
CLESPAN_DECL void tile_planner::explore(search& state, tile_grid grid, std::size_t axis,
                                        double reads_so_far) const {
  if (axis == 0) {
    deepen(state, grid);
    if (reads_so_far * reads(grid, 0) < state.best_reads) {
      state.best_reads = reads_so_far * reads(grid, 0);
      state.best = grid;
    }
    return;
  }
  const std::size_t whole = grid.region.extents[axis];
  for (std::size_t extent = state.largest.core[axis];;) {
    grid.set_core(axis, aligned(grid, axis, extent));
    const double with_axis = reads_so_far * reads(grid, axis);
    if (with_axis >= state.best_reads) return;
    if (fits(state, grid)) explore(state, grid, axis - 1, with_axis);
    if (extent <= shortest_core || axis == spanned_axis) return;
    const std::size_t shorter = extent - (std::max)(extent / 8, std::size_t{1});
    extent = (std::max)(shortest_core, divide_up(whole, divide_up(whole, shorter)));
  }
}

CLESPAN_DECL void tile_planner::deepen(const search& state, tile_grid& grid) const {
  const std::size_t deepest = state.largest.core[0];
  for (std::size_t step = std::bit_floor(deepest); step > 0; step /= 2) {
    const std::size_t known = grid.core[0];
    grid.set_core(0, (std::min)(known + step, deepest));
    if (!fits(state, grid)) grid.set_core(0, known);
  }
  grid.set_core(0, aligned(grid, 0, grid.core[0]));
}

CLESPAN_DECL std::size_t tile_planner::aligned(const tile_grid& grid, std::size_t axis,
                                               std::size_t extent) const {
  const bool is_free =
      alignment.empty() || extent < alignment[axis] || extent == grid.region.extents[axis];
  return is_free ? extent : extent - (extent % alignment[axis]);
}

}  // namespace clespan::detail
