#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/image_parts.hpp>

namespace clespan::detail {

/// An image as a global threshold needs it.
struct counted_image : image_parts {
  value_range finite_range;

  [[nodiscard]] key_range keys() const { return keys_of(type, finite_range); }
  [[nodiscard]] bool is_flat() const;
  /// Whether the pixels are integers that 16 bits could hold, less an offset.
  [[nodiscard]] bool has_few_values() const { return !is_real(type) && keys().span() < 65536; }
  /// One pass: the bins of a grid that are not empty.
  [[nodiscard]] std::vector<pixel_cell> cells(const pixel_grid& grid) const;
};

/// After a pass for the range.
inline counted_image counted(const image_parts& image) { return {image, image.range_of_finite()}; }

/// Of a plain buffer. `op` must outlive it.
inline counted_image counted(const operation& op, const array_ref& src) {
  return counted(in_one_part(op, src));
}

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
