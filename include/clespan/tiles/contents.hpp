#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <clespan/tiles/box.hpp>

namespace clespan::detail {

/// Where the pixels of an array lie in a tile.
struct tile_spot {
  box part;
  /// For each axis of the array, a bit for each axis of the tile that it may be. Empty if the array
  /// has been reshaped.
  dims axes;
};

/// What an array holds of a tile.
struct tile_data {
  std::optional<tile_spot> spot;  // empty if the pixels have been moved about
  dims reach;                     // how far they have read, along each axis of the tile
  bool is_patchy = false;  // written last in pieces that leave gaps along an axis that is cut
};

template <class Value>
using by_storage = std::map<std::weak_ptr<storage>, Value, std::owner_less<>>;

/// Which device memory holds pixels that come from one tile. It keeps none of it alive.
class tile_contents {
 public:
  /// `core` is in the coordinates of the tile.
  tile_contents(const dims& tile, box core, dims volume);

  /// Empty if `array` has nothing to do with the tile.
  [[nodiscard]] std::optional<tile_data> find(const array_ref& array) const;

  /// The part of the tile that `array` stands for whatever is written to it, because it is a view
  /// of something larger.
  [[nodiscard]] std::optional<box> fixed_part(const array_ref& array) const;

  /// `array` now holds `part`, in row-major order.
  void put(const array_ref& array, const std::optional<box>& part, const dims& reach);

  void forget(const array_ref& array) { patches_.erase(array.memory); }

 private:
  /// What one step wrote.
  struct patch {
    std::size_t first = 0;  // in the pixels of the storage
    std::size_t last = 0;
    std::optional<box> part;
    dims steps;  // along each axis of the tile; 0 where the part has one pixel
    dims reach;
  };

  [[nodiscard]] static patch patch_of(const array_ref& array, const std::optional<box>& part);
  [[nodiscard]] static bool replaces(const array_ref& array, const patch& older);
  [[nodiscard]] static bool agree(const patch& whole, const patch& piece);

  /// Those whose memory `array` may share, the latest first.
  [[nodiscard]] std::vector<const patch*> patches_under(const array_ref& array) const;

  [[nodiscard]] std::optional<tile_spot> spot_in(const patch& whole, const array_ref& array) const;
  [[nodiscard]] std::optional<tile_spot> spot_among(const std::vector<const patch*>& patches,
                                                    const array_ref& array) const;
  [[nodiscard]] bool leave_gaps(const std::vector<const patch*>& patches, const box& part) const;
  void guess_thin_axes(tile_spot& spot) const;

  box tile_;
  box core_;
  dims volume_;
  by_storage<std::vector<patch>> patches_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/impl/contents.ipp>
#endif
