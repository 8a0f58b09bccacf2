#pragma once

#include <cstddef>
#include <vector>

#include <clespan/engines/threshold.hpp>

namespace clespan::detail {

/// The greatest background value of each frame of a plain buffer, in the buffer's type and in a
/// shape that broadcasts to it. Nothing waits for the device.
array_ref otsu_levels(const operation& op, const array_ref& src, std::size_t frames = 1);

/// The same for an image that may be in tiles, or in other bins. `line` weighs the counts.
threshold_level otsu_level(const stream& line, const counted_image& image, threshold_bins bins);

/// Waits for the values of otsu_levels().
std::vector<threshold_level> download_levels(const stream& line, const array_ref& levels);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/otsu.ipp>
#endif
