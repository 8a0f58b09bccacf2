#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/tiles/whole/intensities.hpp>
#include <clespan/tiles/whole/volume_parts.hpp>

namespace clespan::detail {

CLESPAN_DECL scalar extreme_of_volume(std::string_view name, const volume_state& volume,
                                      bool greatest) {
  require_pixels_in(name, volume);
  const value_range range = volume_parts(name, volume, 1).image().range();
  return greatest ? range.greatest : range.least;
}

CLESPAN_DECL std::vector<std::uint64_t> histogram_of_volume(const volume_state& volume,
                                                            std::int64_t num_bins,
                                                            const histogram_options& options) {
  const auto& [minimum, maximum] = options;
  const std::size_t size = checked_bins(num_bins);
  volume_parts parts("histogram", volume, minimum && maximum ? 1 : 2);
  const image_parts image = parts.image();
  const binning bins =
      histogram_bins(volume.type, size, minimum, maximum, [&] { return image.range_of_finite(); });
  return image.count(
      size, [&](const operation& op, const array_ref& core) { return bins.count(op, core); });
}

CLESPAN_DECL double percentile_of_volume(const volume_state& volume, double percent) {
  require_percent(percent);
  require_pixels_in("percentile", volume);
  volume_parts parts("percentile", volume, facts(volume.type).bytes);
  return sorted_pixels(parts.image()).percentile(percent);
}

CLESPAN_DECL pixel_moments moments_of_volume(std::string_view name, const volume_state& volume,
                                             bool with_squares) {
  return volume_parts(name, volume, 1)
      .image()
      .moments([](const operation&, const array_ref& core) { return std::vector{term(core)}; },
               with_squares);
}

CLESPAN_DECL scalar sum_of_volume(const volume_state& volume) {
  const pixel_moments all = moments_of_volume("sum_of_all_pixels", volume, false);
  if (is_real(volume.type)) return all.sum;
  const pixel_type wide = integer_type(8, facts(volume.type).is_signed);
  return std::clamp(all.whole_sum, lowest_whole(wide), highest_whole(wide)).low;
}

CLESPAN_DECL double mean_of_volume(const volume_state& volume) {
  require_pixels_in("mean_of_all_pixels", volume);
  return moments_of_volume("mean_of_all_pixels", volume, false).mean;
}

CLESPAN_DECL double variance_of_volume(std::string_view name, const volume_state& volume,
                                       std::size_t ddof) {
  require_pixels_in(name, volume);
  require_ddof(name, ddof, dense_bytes(volume.source.extents, 1));
  const pixel_moments all = moments_of_volume(name, volume, true);
  const double freedom = all.count - static_cast<double>(ddof);
  return freedom > 0 ? all.squares / freedom : std::numeric_limits<double>::quiet_NaN();
}

CLESPAN_DECL void mass_center_of_volume(const volume_state& volume, std::span<double> centre) {
  require_pixels_in("center_of_mass", volume);
  const auto weigh = [](const operation& op, const array_ref& core, const box& place) {
    const std::vector<double> own = mass_and_moments(op, core);
    std::vector words{std::bit_cast<std::uint64_t>(own[0])};
    for (std::size_t axis = 0; axis < place.origin.size(); ++axis) {
      const double shift = own[0] * static_cast<double>(place.origin[axis]);
      words.push_back(std::bit_cast<std::uint64_t>(own[axis + 1] + shift));
    }
    return words;
  };
  std::vector<double> sums(centre.size() + 1);
  std::size_t at = 0;
  for (const std::uint64_t word : volume_parts("center_of_mass", volume, 1).survey(weigh))
    sums[at++ % sums.size()] += std::bit_cast<double>(word);
  divide_by_mass(sums, centre);
}

}  // namespace clespan::detail
