#pragma once

#include <array>
#include <cstddef>

#include <clespan/engines/border.hpp>
#include <clespan/kernels/filter.hpp>

namespace clespan::detail {

/// Launches kernels/filter/sweep.cl, which filters a volume along all axes in one pass. Each set of
/// radii, along x, y and z, is a program of its own.
class volume_sweep {
 public:
  using tap_weights = std::array<float, 31>;

  /// `work` is the type that the filter computes in.
  volume_sweep(const operation& op, const array_ref& src, pixel_type work, border mode,
               const std::array<cl_int, 3>& radii);

  /// Whether the device can sweep with these radii, whatever the image.
  [[nodiscard]] bool is_possible() const { return quads_ > 0; }

  /// Whether the image is also worth it.
  [[nodiscard]] bool pays() const;

  /// Into floats. The weights along z are reversed. `slack` is as in settle.cl. The
  /// result has notes of its extremes.
  void weigh(const array_ref& dst, const std::array<tap_weights, 3>& weights, cl_int slack) const;

  void take_extreme(const array_ref& dst, bool greatest) const;

 private:
  [[nodiscard]] std::size_t reach(std::size_t axis) const {
    return static_cast<std::size_t>(radii_[axis]);
  }
  [[nodiscard]] std::size_t tile_height(std::size_t quads) const;
  [[nodiscard]] std::size_t parts_down() const;
  [[nodiscard]] std::size_t local_bytes(std::size_t quads) const;
  /// About the values that an item holds at once.
  [[nodiscard]] std::size_t registers(std::size_t quads) const;

  /// Cutting the depth fills the device more evenly, but each cut reads a border again.
  [[nodiscard]] std::size_t planes_per_group(std::size_t tiles, std::size_t depth) const;

  /// Returns the kernel's `extremes`.
  array_ref run(const kernel_source& rules, macros definitions, const array_ref& dst,
                const std::array<tap_weights, 3>& weights, cl_int slack) const;

  const operation* op_;
  const array_ref* src_;
  border mode_;
  std::array<cl_int, 3> radii_;
  std::size_t width_;      // of a tile
  std::size_t quads_ = 0;  // runs of four results for an item; 0 if there is no sweep
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/sweep.ipp>
#endif
