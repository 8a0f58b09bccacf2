#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/threshold.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t otsu_split(const std::vector<std::uint64_t>& counts) {
  double total = 0;
  double total_moment = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += static_cast<double>(counts[bin]);
    total_moment += static_cast<double>(counts[bin] * bin);
  }
  std::size_t best = 0;
  double best_variance = 0;
  double below = 0;
  double moment = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    below += static_cast<double>(counts[bin]);
    moment += static_cast<double>(counts[bin] * bin);
    const double above = total - below;
    if (below == 0 || above == 0) continue;
    const double gap = ((total_moment - moment) / above) - (moment / below);
    const double variance = below * above * gap * gap;
    if (variance > best_variance) {
      best_variance = variance;
      best = bin;
    }
  }
  return best;
}

CLESPAN_DECL std::size_t yen_split(const std::vector<std::uint64_t>& counts) {
  struct side {
    double sum = 0;
    double squares = 0;

    /// Adds a bin, and returns the class's factor.
    double add(std::uint64_t count) {
      sum += static_cast<double>(count);
      squares += static_cast<double>(count) * static_cast<double>(count);
      return sum == 0 ? 0 : sum * sum / squares;
    }
  };
  std::vector<double> upper_factors(counts.size());
  side upper;
  for (std::size_t bin = counts.size() - 1; bin > 0; --bin) {
    upper_factors[bin - 1] = upper.add(counts[bin]);
  }
  side lower;
  std::size_t best = 0;
  double best_criterion = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double criterion = lower.add(counts[bin]) * upper_factors[bin];
    if (criterion > best_criterion) {
      best_criterion = criterion;
      best = bin;
    }
  }
  return best;
}

CLESPAN_DECL binning scikit_image_bins(pixel_type type, const value_range& range) {
  if (is_real(type)) {
    const double half_bin = (range.greatest.real / 512) - (range.least.real / 512);
    return {type, range.least.real + half_bin, range.greatest.real - half_bin, 256};
  }
  const std::uint64_t span = key_of(type, range.greatest) - key_of(type, range.least);
  if (span >= limit::histogram_bins) {
    fail<argument_error>({"threshold: with a bin for each value, pixels may span ",
                          limit::histogram_bins - 1, ", but these span ", span,
                          "; cast() them to float"});
  }
  return {type, range, span + 1};
}

CLESPAN_DECL threshold_level find_threshold(const counted_image& image, threshold_method method,
                                            threshold_bins bins) {
  const auto& [least, greatest] = image.finite_range;
  if (least.real == greatest.real && least.floor == greatest.floor) return {least.real, least};
  const binning centres = bins == threshold_bins::scikit_image
                              ? scikit_image_bins(image.type, image.finite_range)
                              : binning(image.type, image.finite_range, 256);
  const pixel_counts counts = image.count(
      centres.bins(),
      [&](const operation& op, const array_ref& src) { return centres.count(op, src); });
  const std::size_t bin = method == threshold_method::otsu ? otsu_split(counts) : yen_split(counts);
  return {centres.centre(bin), centres.pixel_up_to_centre(bin)};
}

CLESPAN_DECL threshold_level find_threshold(const operation& op, const array_ref& src,
                                            threshold_method method, threshold_bins bins) {
  const auto count = [&](std::size_t /*size*/, pixel_counter counter) {
    return download<std::uint64_t>(op.line(), counter(op, src));
  };
  return find_threshold({src.type, finite_range_of(op, src), count}, method, bins);
}

CLESPAN_DECL void otsu_mask(const operation& op, const array_ref& src, const array_ref& dst) {
  const threshold_level level =
      find_threshold(op, src, threshold_method::otsu, threshold_bins::clesperanto);
  store(op, term(src) > level.pixel, dst);
}

}  // namespace clespan::detail
