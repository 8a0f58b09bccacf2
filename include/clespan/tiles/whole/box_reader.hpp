#pragma once

#include <mutex>
#include <utility>

#include <clespan/launch/operation.hpp>
#include <clespan/tiles/whole/volume_state.hpp>

namespace clespan::detail {

/// Computes any box of a volume, within the work on a tile of another. Several threads may use it
/// at once.
class box_reader {
 public:
  explicit box_reader(volume_state volume)
      : volume_(std::move(volume)), halo_(volume_.source.extents.size()) {}

  [[nodiscard]] const volume_state& volume() const { return volume_; }

  /// As a plain buffer. `within` is the tile at work.
  [[nodiscard]] array_ref read(const operation& op, const box& part, const tile_place& within);

 private:
  volume_state volume_;
  std::mutex mutex_;
  dims halo_;  // the widest that a box has needed
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/box_reader.ipp>
#endif
