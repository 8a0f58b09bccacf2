#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/binning.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/threshold.hpp>

namespace clespan::detail {

/// The bins of a first pass. They can change a result, so they are the same on every device.
inline constexpr std::size_t first_threshold_bins = 1024;

CLESPAN_DECL bool counted_image::is_flat() const {
  const auto& [least, greatest] = finite_range;
  return least.real == greatest.real && least.floor == greatest.floor;
}

CLESPAN_DECL std::vector<pixel_cell> counted_image::cells(const pixel_grid& grid) const {
  return grid.cells(count(
      grid.bins(), [&](const operation& op, const array_ref& src) { return grid.count(op, src); }));
}

CLESPAN_DECL pixel_counts count_values(const counted_image& image) {
  constexpr std::size_t most = pixel_grid::most_bins;
  const key_range all = image.keys();
  const auto size = static_cast<std::size_t>(all.span() + 1);
  std::vector<key_range> stretches{all};
  if (size > most) {  // then only those that hold pixels are counted, each in a launch
    stretches.clear();
    for (const pixel_cell& cell : image.cells({image.type, all, first_threshold_bins})) {
      if (stretches.empty() || cell.keys.last - stretches.back().first >= most) {
        stretches.push_back(cell.keys);
      }
      stretches.back().last = cell.keys.last;
    }
  }
  return image.count(size, [&](const operation& op, const array_ref& src) {
    if (src.pixel_bytes() == 1) return binning(src.type, image.finite_range, size).count(op, src);
    array_ref counts = op.zeros(pixel_type::uint64, size);
    for (const key_range& keys : stretches) {
      pixel_grid(src.type, keys, most).add_counts(op, src, counts, keys.first - all.first);
    }
    return counts;
  });
}

CLESPAN_DECL threshold_level level_at_key(pixel_type type, std::uint64_t key) {
  const scalar pixel = value_of_key(type, key);
  return {pixel.real, pixel};
}

CLESPAN_DECL scalar greatest_pixel_up_to(pixel_type type, double value) {
  if (type != pixel_type::float32) return value;
  const auto nearest = static_cast<float>(value);
  return nearest > value ? std::nextafter(nearest, -std::numeric_limits<float>::infinity())
                         : nearest;
}

CLESPAN_DECL binning fixed_bins(const counted_image& image, threshold_bins bins) {
  const value_range& range = image.finite_range;
  if (bins == threshold_bins::clesperanto) return {image.type, range, 256};
  if (is_real(image.type)) {
    const double half_bin = (range.greatest.real / 512) - (range.least.real / 512);
    return {image.type, range.least.real + half_bin, range.greatest.real - half_bin, 256};
  }
  const std::uint64_t span = image.keys().span();
  if (span >= limit::histogram_bins) {
    fail<argument_error>({image.name, ": with a bin for each value, pixels may span ",
                          limit::histogram_bins - 1, ", but these span ", span,
                          "; leave the binning at its default"});
  }
  return {image.type, range, static_cast<std::size_t>(span + 1)};
}

CLESPAN_DECL threshold_level level_in_fixed_bins(const counted_image& image, threshold_bins bins,
                                                 std::size_t (*split)(const pixel_counts&)) {
  const binning centres = fixed_bins(image, bins);
  const std::size_t bin =
      split(image.count(centres.bins(), [&](const operation& op, const array_ref& src) {
        return centres.count(op, src);
      }));
  return {centres.centre(bin), centres.pixel_up_to_centre(bin)};
}

}  // namespace clespan::detail
