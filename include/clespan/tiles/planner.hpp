#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/runtime/memory_pool.hpp>
#include <clespan/tiles/grid.hpp>

namespace clespan::detail {

/// What a callable allocates, as a straight line through what the smallest tile took.
struct working_memory {
  std::size_t least_pixels = 0;
  std::size_t least_bytes = 0;
  double per_pixel = 0;

  [[nodiscard]] std::size_t bytes(std::size_t pixels) const {
    if (pixels <= least_pixels) return least_bytes;
    constexpr double rounding = 1.08;  // the pool adds up to a sixteenth
    constexpr double small_tables = 2048;
    const double line =
        static_cast<double>(least_bytes) + (per_pixel * static_cast<double>(pixels - least_pixels));
    return static_cast<std::size_t>((std::min)((line * rounding) + small_tables, 1e18));
  }
};

/// Chooses the tiles that fit a budget and waste least.
struct tile_planner {
  static constexpr std::size_t input_buffers = 2;

  std::string_view name;
  const memory_pool* pool = nullptr;
  std::size_t budget = 0;
  std::size_t source_bytes = 0;  // for each pixel
  std::size_t sink_bytes = 0;
  std::size_t lanes = 1;
  dims volume;
  dims halo;
  dims largest;  // limits each extent of a core
  dims block;    // what the source and the sink move at the least
  working_memory working;

  /// The most that a device holds during a walk.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::size_t peak_bytes(const tile_grid& grid) const {
    if (grid.size() == 0) return 0;
    const dims outer = grid.outer();
    return ((std::min)(input_buffers, grid.size()) *
            pool->size_class(dense_bytes(outer, source_bytes))) +
           (sink_bytes == 0 ? 0 : pool->size_class(dense_bytes(grid.core, sink_bytes))) +
           working.bytes(pixels_of(grid));
  }

  /// The pixels of a tile with its halo.
  [[nodiscard]] static std::size_t pixels_of(const tile_grid& grid) {
    return dense_bytes(grid.outer(), 1);
  }

  /// Tiles as large as the caller allows, up to `longest` on each axis.
  [[nodiscard]] CLESPAN_HOST_CONTROL tile_grid cut(const box& region, std::size_t longest) const {
    tile_grid grid{volume, halo, region, volume, volume};
    for (std::size_t axis = 0; axis < volume.size(); ++axis) {
      grid.set_core(axis, (std::min)({region.extents[axis], largest[axis], longest}));
    }
    return grid;
  }

  [[nodiscard]] tile_grid smallest(const box& region) const { return cut(region, shortest_core); }

  /// The best tiles within the budget, and if possible within `most_pixels`. Throws out_of_memory.
  [[nodiscard]] CLESPAN_HOST_CONTROL tile_grid choose(const box& region,
                                                      std::size_t most_pixels) const {
    tile_grid largest_grid = cut(region, SIZE_MAX);
    if (largest_grid.size() == 0) return largest_grid;
    // Several tiles for each device even out their speeds.
    const std::size_t most_core = lanes == 1 ? SIZE_MAX : divide_up(region.size(), 4 * lanes);
    const auto fits = [&](const tile_grid& grid) {
      return pixels_of(grid) <= most_pixels && dense_bytes(grid.core, 1) <= most_core &&
             peak_bytes(grid) <= budget;
    };
    tile_grid grid = largest_grid;
    while (!fits(grid) && narrow(grid)) {
    }
    if (peak_bytes(grid) > budget) {
      // A single tile needs only one input buffer.
      if (peak_bytes(largest_grid) < peak_bytes(grid)) grid = largest_grid;
      if (peak_bytes(grid) <= budget) return grid;
      fail<out_of_memory>({name, ": the smallest tile, of shape ", grid.outer(),
                           " with its halo, needs ", peak_bytes(grid), " bytes, but the budget is ",
                           budget});
    }
    // The slowest axis takes up what is left.
    for (std::size_t step = std::bit_floor(largest_grid.core[0]); step > 0; step /= 2) {
      tile_grid deeper = grid;
      deeper.set_core(0, (std::min)(grid.core[0] + step, largest_grid.core[0]));
      if (fits(deeper)) grid = deeper;
    }
    return grid;
  }

 private:
  static constexpr std::size_t shortest_core = 8;

  // How often each pixel is read, as far as one axis is to blame.
  [[nodiscard]] double reads(const tile_grid& grid, std::size_t axis) const {
    constexpr double scattering = 1.1;  // whole rows and planes are worth some halo
    const std::size_t read = (std::min)(volume[axis], grid.outer_extent(axis) + block[axis] - 1);
    return static_cast<double>(read) / static_cast<double>(grid.core[axis]) *
           (axis > 0 && grid.counts[axis] > 1 ? scattering : 1);
  }

  // The faster axes are cut evenly. The slowest steps down a fixed ladder, so that the tiles, and
  // the memory that they take, are the same for a volume of any depth.
  static std::size_t next_shorter(const tile_grid& grid, std::size_t axis) {
    const std::size_t extent = grid.core[axis];
    const std::size_t whole = grid.region.extents[axis];
    if (axis > 0) return divide_up(whole, divide_up(whole, extent - (extent / 8)));
    const std::size_t most = extent == whole ? divide_up(whole, 2) : extent - 1;
    const std::size_t rung = divide_up(std::bit_floor(most), 8);
    return most / rung * rung;
  }

  // Shortens the cores along the axis where that adds the least reading for the memory it saves.
  CLESPAN_HOST_CONTROL bool narrow(tile_grid& grid) const {
    const auto bulk = [](const tile_grid& of) {
      return (4 * static_cast<double>(pixels_of(of))) +
             static_cast<double>(dense_bytes(of.core, 1));
    };
    tile_grid best;
    double best_price = 0;
    for (std::size_t axis = 0; axis < volume.size(); ++axis) {
      if (grid.core[axis] <= shortest_core) continue;
      tile_grid narrower = grid;
      narrower.set_core(axis, (std::max)(next_shorter(grid, axis), shortest_core));
      const double price = std::log(reads(narrower, axis) / reads(grid, axis)) /
                           std::log(bulk(grid) / bulk(narrower));
      if (best.core.empty() || price < best_price) {
        best = narrower;
        best_price = price;
      }
    }
    if (best.core.empty()) return false;
    grid = best;
    return true;
  }
};

}  // namespace clespan::detail
