#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// One tile, in the coordinates of the volume.
struct tile_place {
  std::size_t index = 0;
  box core;              // the pixels that it is responsible for
  box outer;             // those with their halo
  std::size_t lane = 0;  // which of the job's devices has it
  bool probe = false;    // it only finds the halo and measures memory, and its result is dropped
  dims halo{};           // the least around the core, except where the volume ends
  dims volume{};
  dims* reached = nullptr;            // how far the steps of a tiled_volume have read so far
  std::mutex* source_turn = nullptr;  // held during each call of a source that is not concurrent
};

/// Takes a tile as a plain buffer, on the stream to work on. With a sink, it returns an array of
/// the sink's type that has the shape of the tile or of its core.
using tile_work = function_ref<array_ref(const array_ref& pixels, const tile_place&)>;

/// With this much halo a tile spans its axis, so more is of no use.
inline std::size_t useful_halo(std::size_t halo, std::size_t extent) {
  return (std::min)(halo, (std::max)(extent, std::size_t{1}) - 1);
}

/// The core, in the coordinates of the tile.
box core_in_tile(const tile_place& place);

/// The core of an array that has the shape of a whole tile.
array_ref core_of(const array_ref& pixels, const tile_place& place);

/// A region of a volume, cut into cores of one shape. The last of each axis may be shorter.
struct tile_grid {
  dims volume;
  dims halo;
  box region;
  dims core;
  dims counts;

  void set_core(std::size_t axis, std::size_t extent);

  [[nodiscard]] std::size_t size() const { return dense_bytes(counts, 1); }

  [[nodiscard]] std::size_t outer_extent(std::size_t axis) const {
    return (std::min)(volume[axis], core[axis] + (2 * halo[axis]));
  }

  /// The shape that no tile exceeds.
  [[nodiscard]] dims outer() const;

  /// The pixels of a box of tiles.
  [[nodiscard]] box cores_of(box tiles) const;

  /// A tile, counted in row-major order.
  [[nodiscard]] tile_place at(std::size_t index) const;

  /// A tile of the full shape, from the middle of the region.
  [[nodiscard]] tile_place probe() const;

 private:
  void widen(tile_place& place, std::size_t axis, std::size_t extent) const;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/grid.ipp>
#endif
