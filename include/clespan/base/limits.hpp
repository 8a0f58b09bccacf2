#pragma once

// The limits on parameters, which docs/operations.md lists. Past them is an argument_error.

#include <cstdint>

namespace clespan::detail::limit {

inline constexpr double radius = 1e6;
inline constexpr double sigma = 1e6;
inline constexpr double hessian_sigma = 1000;
inline constexpr double ridge_scales = 1000;
/// Of a sphere's mean or variance, unless the image has a longer axis.
inline constexpr int sphere_radius_beyond_image = 256;
inline constexpr std::uint64_t window_pixels = std::uint64_t{1} << 22U;
/// The span of a flat peak in tiles, and of a flat maximum whose value is 0.
inline constexpr std::uint32_t tiled_plateau = 128;
inline constexpr std::uint32_t tiled_zero_plateau = 8;
inline constexpr std::uint64_t histogram_bins = std::uint64_t{1} << 24U;
/// Of an object in a volume, from its first pixel, so that its convex hull is exact.
inline constexpr std::int64_t hull_span = 250'000;
/// Of the spacing in a measurement, which is also at least the inverse of this.
inline constexpr double measured_spacing = 1e30;

}  // namespace clespan::detail::limit
