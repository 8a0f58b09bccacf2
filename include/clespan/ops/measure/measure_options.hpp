#pragma once

#include <array>
#include <optional>
#include <vector>

#include <clespan/base/voxel_spacing.hpp>

namespace clespan {

/// How property::haralick counts pairs of pixels.
struct texture_options {
  int levels = 32;   ///< From 2 to 64, of equal width.
  int distance = 1;  ///< Between the two pixels, in steps along each axis.
  /// The intensities at the ends of the levels; by default the image's least and greatest. Fix them
  /// to compare several images.
  std::optional<std::array<double, 2>> range{};
};

/// The choices of measure_objects().
struct measure_options {
  voxel_spacing spacing{};
  std::vector<double> quantiles{0.25,
                                0.75};  ///< Those of property::quantile_intensity, from 0 to 1.
  texture_options texture{};
  /// For property::manders, above what each channel is present; by default its Otsu threshold.
  std::vector<double> thresholds{};
};

}  // namespace clespan
