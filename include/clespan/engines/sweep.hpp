#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <clespan/engines/border.hpp>

namespace clespan::detail {

/// Launches kernels/filter/sweep.cl, which filters a volume along all axes in one pass.
class volume_sweep {
 public:
  using tap_weights = std::array<float, 17>;

  /// `work` is the type that the filter computes in. A `reach` of 4 takes radii up to that; 8 also
  /// takes that one on all axes, a Gaussian of sigma 2; and 0 takes none.
  volume_sweep(const operation& op, pixel_type work, border mode, cl_int reach);

  void define(macros& definitions) const {
    definitions.set("SWEEP_WIDTH", width_).set("SWEEP_REACH", reach_);
  }

  /// Whether run() takes these radii, along x, y and z, and gains by it.
  [[nodiscard]] bool suits(const volume_extents& size, const std::array<cl_int, 3>& radii) const;

  /// The weights along z are reversed. `slack` is as in separable.cl.
  void run(compiled_program& program, const array_ref& src, const array_ref& dst,
           const std::array<cl_int, 3>& radii, const std::array<tap_weights, 3>& weights = {},
           cl_int slack = 0) const;

 private:
  static constexpr std::size_t results_per_item = 8;

  static cl_int widest(const std::array<cl_int, 3>& radii) {
    return (std::max)({radii[0], radii[1], radii[2]});
  }

  /// Cutting the depth fills the device more evenly, but each cut reads a border again.
  [[nodiscard]] std::size_t planes_per_group(std::size_t tiles, std::size_t depth,
                                             std::size_t radius) const;

  const operation* op_;
  cl_int reach_;
  std::size_t width_ = 0;  // of a tile; 0 if there is no sweep
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/sweep.ipp>
#endif
