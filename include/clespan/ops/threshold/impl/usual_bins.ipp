#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/ops/threshold/impl/usual_bins.hpp>

namespace clespan::detail {

CLESPAN_DECL usual_bins::usual_bins(image_parts parts) : type_(parts.type) {
  constexpr int most_rounds = 8;
  constexpr std::size_t few_bins = 8;
  constexpr std::uint64_t most_whole_bins = std::uint64_t{1} << 18U;
  for (int round = 1;; ++round) {
    const counted_image image = counted(parts);
    if (image.is_flat() && round > 1) return;  // there were no outliers then, but objects
    first_key_ = key_of(type_, image.finite_range.least);
    if (image.is_flat() || image.has_few_values()) {
      counts_ = image.is_flat() ? pixel_counts{parts.size} : count_values(image);
      return;
    }
    centres_ = is_real(type_) ? fixed_bins(image, threshold_bins::scikit_image)
                              : binning(type_, image.finite_range,
                                        static_cast<std::size_t>(
                                            (std::min)(image.keys().span(), most_whole_bins) + 1));
    counts_ = image.count(centres_->bins(), [&](const operation& op, const array_ref& src) {
      return centres_->count(op, src);
    });
    if (!is_real(type_) || round == most_rounds) return;

    auto first = std::max_element(counts_.begin(), counts_.end());
    const auto end = std::find(first, counts_.end(), 0U);
    while (first != counts_.begin() && first[-1] != 0) --first;
    const std::uint64_t crowd = std::accumulate(first, end, std::uint64_t{0});
    const std::uint64_t outliers =
        std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}) - crowd;
    if (static_cast<std::size_t>(end - first) > few_bins || crowd < 1000 ||
        outliers > 1 + (crowd / 10'000))
      return;
    const double half_bin = (centres_->centre(1) - centres_->centre(0)) / 2;
    const double low =
        centres_->centre(static_cast<std::size_t>(first - counts_.begin())) - (1.5 * half_bin);
    const double high =
        centres_->centre(static_cast<std::size_t>(end - counts_.begin()) - 1) + (1.5 * half_bin);
    parts = parts.mapped([low, high](const term& src) {
      return choose(src >= low && src <= high, src, std::numeric_limits<double>::quiet_NaN());
    });
  }
}

CLESPAN_DECL threshold_level usual_bins::centre(std::size_t bin) const {
  if (!centres_) return level_at_key(type_, first_key_ + bin);
  return {centres_->centre(bin), centres_->pixel_up_to_centre(bin)};
}

CLESPAN_DECL threshold_level usual_bins::split_after(std::size_t bin) const {
  if (!centres_ || counts_.at(bin + 1) != 0) return centre(bin);
  const double edge = std::midpoint(centres_->centre(bin), centres_->centre(bin + 1));
  return {edge, greatest_pixel_up_to(type_, edge)};
}

}  // namespace clespan::detail
