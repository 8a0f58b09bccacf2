#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/pixel_grid.hpp>

namespace clespan::detail {

/// Counts some of an image's pixels, which are a plain buffer, into 64-bit counters.
using pixel_counter = function_ref<array_ref(const operation&, const array_ref&)>;

/// An image as a global threshold needs it, whether it is in one buffer or in tiles.
struct counted_image {
  std::string_view name;  // of the operation
  pixel_type type;
  value_range finite_range;
  /// One pass: the sums of a counter's results, of the given number, over the whole image.
  std::function<pixel_counts(std::size_t, pixel_counter)> count;

  [[nodiscard]] key_range keys() const { return keys_of(type, finite_range); }
  [[nodiscard]] bool is_flat() const;
  /// Whether the pixels are integers that 16 bits could hold, less an offset.
  [[nodiscard]] bool has_few_values() const { return !is_real(type) && keys().span() < 65536; }
  /// One pass: the bins of a grid that are not empty.
  [[nodiscard]] std::vector<pixel_cell> cells(const pixel_grid& grid) const;
};

/// Of a plain buffer, after a pass for its range. `op` must outlive it.
counted_image counted(const operation& op, const array_ref& src);

/// The count of each value from the least on, of an image with few values.
pixel_counts count_values(const counted_image& image);

struct threshold_level {
  double value;
  scalar pixel;  // the greatest pixel value of the background
};

threshold_level level_at_key(pixel_type type, std::uint64_t key);

/// A level that splits pixels of a type as `value` does, even once it is rounded to a real type.
scalar greatest_pixel_up_to(pixel_type type, double value);

/// In the order of otsu_binning.
enum class threshold_bins : std::uint8_t { adaptive, clesperanto, scikit_image };

/// Those of clEsperanto or scikit-image.
binning fixed_bins(const counted_image& image, threshold_bins bins);

/// The centre of the bin that `split` chooses among those of clEsperanto or scikit-image.
threshold_level level_in_fixed_bins(const counted_image& image, threshold_bins bins,
                                    std::size_t (*split)(const pixel_counts&));

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/threshold.ipp>
#endif
