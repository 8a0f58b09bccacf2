#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/base/table.hpp>
#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of peak_local_max().
struct peak_options {
  /// A peak is the greatest pixel within so many along each axis.
  whole<int> min_distance = 1;
  std::optional<double> threshold_abs{};  ///< A peak is above this; by default, the least pixel.
  std::optional<double> threshold_rel{};  ///< And above this share of the greatest.
  bool exclude_border = true;             ///< Leaves out those within `min_distance` of the edge.
  std::size_t num_peaks = SIZE_MAX;       ///< The most to keep.
  bool subpixel = true;  ///< Moves each to the top of the parabola through it and its neighbours.
};

/// The choices of blob_log(). Sigmas are in the spacing's unit.
struct blob_options {
  double min_sigma = 1;
  double max_sigma = 5;
  whole<int> num_sigma = 10;  ///< At even steps.
  double overlap = 0.5;  ///< A blob is dropped if a larger one covers more than this share of it.
  bool subpixel = true;  ///< As in peak_options.
  voxel_spacing spacing{};
};

namespace detail {
table peak_local_max(call& call, const peak_options& options);
table blob_log(call& call, double threshold, const blob_options& options);
}  // namespace detail

/// The peaks, the brightest first: `z`, `y` and `x` as far as the rank goes, in pixels, and
/// `intensity`. Of equal ones closer than `min_distance`, the first stays. A flat image has none.
template <readable Src>
[[nodiscard]] table peak_local_max(const Src& src, const peak_options& options = {}) {
  return detail::run_for_answer("peak_local_max", detail::peak_local_max, detail::spatial(src),
                                options);
}

/// Bright blobs, as the peaks over place and scale of the Laplacian of a Gaussian times -sigma^2:
/// their positions as above, `sigma`, `radius` and `response`, the strongest first. `threshold` is
/// the least response, in the image's intensities. A Gaussian spot in a plane gives half its
/// height.
template <readable Src>
[[nodiscard]] table blob_log(const Src& src, double threshold, const blob_options& options = {}) {
  return detail::run_for_answer("blob_log", detail::blob_log, detail::spatial(src), threshold,
                                options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/spots.ipp>
#endif
