#pragma once

// The levels of the global thresholds other than Otsu's, of an image that may be in tiles. Each is
// defined with its operation.

#include <vector>

#include <clespan/engines/threshold.hpp>
#include <clespan/ops/threshold/options.hpp>
#include <clespan/ops/threshold/otsu.hpp>

namespace clespan::detail {

/// For Li's, the triangle or the isodata method.
threshold_level level_by(const image_parts& image, threshold_method method);

std::vector<threshold_level> multiotsu_levels(const image_parts& image, int classes);

/// Each pixel's class, as uint8.
term classes_by(const std::vector<threshold_level>& levels, const term& pixels);

threshold_level yen_level(const image_parts& parts, otsu_binning binning);

/// The greatest pixel value that is not above the mean.
threshold_level mean_level(const image_parts& image);

}  // namespace clespan::detail
