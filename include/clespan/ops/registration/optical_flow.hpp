#pragma once

#include <atomic>

#include <clespan/base/progress.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of optical_flow_ilk().
struct optical_flow_ilk_options {
  int radius = 7;         ///< Of the window that is taken to move as one.
  int num_warp = 10;      ///< The steps on each level of the pyramid.
  bool gaussian = false;  ///< Weighs the window by a Gaussian of sigma (2 radius + 1) / 4.
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is true, the call throws `cancelled`.
};

/// The options of optical_flow_tvl1().
struct optical_flow_tvl1_options {
  /// The weight of the images against smoothness, for a reference whose deviation is 1 / 4.
  double attachment = 15;
  double tightness = 0.3;  ///< How far the smooth flow may stray from the one that fits the images.
  int num_warp = 5;        ///< How often the moving image is warped on each level of the pyramid.
  int num_iter = 10;       ///< The steps after each warp.
  progress_callback progress{};
  const std::atomic<bool>* cancel = nullptr;  ///< Once it is true, the call throws `cancelled`.
};

namespace detail {
void optical_flow_ilk(call& call, const term& moving, const optical_flow_ilk_options& options);
void optical_flow_tvl1(call& call, const term& moving, const optical_flow_tvl1_options& options);
}  // namespace detail

/// How far each pixel of `reference` has moved in `moving`, by Lucas and Kanade's iteration from
/// coarse to fine: `moving(p + flow(p))` is about `reference(p)`. The result is (rank, ...), with a
/// component for each axis, in their order. Pixels that are not finite are left out. Throws
/// shape_error if the shapes differ, and argument_error for an option out of range.
CLESPAN_OPERATION(optical_flow_ilk, (const Src& reference, const readable_or_frames auto& moving),
                  (const optical_flow_ilk_options& options = {}), returns<float, Src::rank() + 1>,
                  detail::optical_flow_ilk, spatial(reference), of_rank_of<Src>(moving), options);

/// As optical_flow_ilk(), but the flow of least total variation and absolute mismatch. It keeps
/// the edges of what moves, and fills in where the images are flat.
CLESPAN_OPERATION(optical_flow_tvl1, (const Src& reference, const readable_or_frames auto& moving),
                  (const optical_flow_tvl1_options& options = {}), returns<float, Src::rank() + 1>,
                  detail::optical_flow_tvl1, spatial(reference), of_rank_of<Src>(moving), options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/registration/impl/optical_flow.ipp>
#endif
