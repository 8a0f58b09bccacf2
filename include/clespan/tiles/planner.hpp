#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/runtime/memory_pool.hpp>
#include <clespan/tiles/grid.hpp>

namespace clespan::detail {

/// What a callable allocates, as a straight line through what the smallest tile took.
struct working_memory {
  std::size_t least_pixels = 0;
  std::size_t least_bytes = 0;
  double per_pixel = 0;

  [[nodiscard]] std::size_t bytes(std::size_t pixels) const;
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
  dims largest;    // limits each extent of a core
  dims block;      // what the source and the sink move at the least
  dims alignment;  // cores that are longer are whole multiples
  working_memory working;
  std::size_t spanned_axis = SIZE_MAX;  // is never cut

  /// The most that a device holds during a walk.
  [[nodiscard]] std::size_t peak_bytes(const tile_grid& grid) const;

  /// The pixels of a tile with its halo.
  [[nodiscard]] static std::size_t pixels_of(const tile_grid& grid) {
    return dense_bytes(grid.outer(), 1);
  }

  /// Tiles as large as the caller allows, up to `longest` on each axis.
  [[nodiscard]] tile_grid cut(const box& region, std::size_t longest) const;

  [[nodiscard]] tile_grid smallest(const box& region) const { return cut(region, shortest_core); }

  /// The best tiles within the budget, and if possible within `most_pixels`. Throws out_of_memory.
  [[nodiscard]] tile_grid choose(const box& region, std::size_t most_pixels) const;

 private:
  static constexpr std::size_t shortest_core = 4;

  struct search {
    tile_grid largest;
    tile_grid best;
    std::size_t most_pixels = 0;
    std::size_t most_core = 0;
    double best_reads = 1e300;
  };

  [[nodiscard]] bool fits(const search& state, const tile_grid& grid) const;

  [[nodiscard]] double reads(const tile_grid& grid, std::size_t axis) const;

  void explore(search& state, tile_grid grid, std::size_t axis, double reads_so_far) const;

  /// The longest extent up to this one that is aligned.
  [[nodiscard]] std::size_t aligned(const tile_grid& grid, std::size_t axis,
                                    std::size_t extent) const;

  void deepen(const search& state, tile_grid& grid) const;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/planner.ipp>
#endif
