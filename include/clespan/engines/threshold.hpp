#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/range.hpp>

namespace clespan::detail {

using pixel_counts = std::vector<std::uint64_t>;

/// Counts some of an image's pixels, which are a plain buffer, into 64-bit counters.
using pixel_counter = function_ref<array_ref(const operation&, const array_ref&)>;

/// An image as a global threshold needs it, whether it is in one buffer or in tiles.
struct counted_image {
  pixel_type type;
  value_range finite_range;
  /// The sums of a counter's results, of the given number, over the whole image.
  function_ref<pixel_counts(std::size_t, pixel_counter)> count;
};

struct threshold_level {
  double value;
  scalar pixel;  // the greatest pixel value of the background
};

enum class threshold_method : std::uint8_t { otsu, yen };

/// In the order of otsu_binning.
enum class threshold_bins : std::uint8_t { clesperanto, scikit_image };

threshold_level find_threshold(const counted_image& image, threshold_method method,
                               threshold_bins bins);

/// As above, of a plain buffer.
threshold_level find_threshold(const operation& op, const array_ref& src, threshold_method method,
                               threshold_bins bins);

/// What threshold_otsu() gives by default, of the plain buffer `src`, into any array.
void otsu_mask(const operation& op, const array_ref& src, const array_ref& dst);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/threshold.ipp>
#endif
