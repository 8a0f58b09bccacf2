#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include <clespan/engines/binning.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/ops/filter/impl/outliers.hpp>

namespace clespan::detail {

struct outlier_counts {
  std::uint64_t below = 0;
  std::uint64_t above = 0;
};

/// Starts from the bins of all but a few pixels, and takes in each further bin that is near them.
CLESPAN_DECL outlier_counts count_outliers(std::vector<std::uint64_t> counts) {
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const std::uint64_t all = counts.back();
  if (all < 16) return {};
  const std::uint64_t few = 1 + (all / 1000);
  const auto bin_of = [&](std::uint64_t rank) {
    return std::upper_bound(counts.begin(), counts.end(), rank);
  };
  auto first = bin_of(few);
  auto last = bin_of(all - 1 - few);
  for (;;) {
    const outlier_counts outside{first == counts.begin() ? 0 : first[-1], all - *last};
    const std::ptrdiff_t within = last - first + 2;
    if (outside.below > 0 && first - bin_of(outside.below - 1) <= within) {
      first = bin_of(outside.below - 1);
    } else if (outside.above > 0 && bin_of(*last) - last <= within) {
      last = bin_of(*last);
    } else {
      return outside;
    }
  }
}

CLESPAN_DECL std::optional<value_range> range_without_outliers(const operation& op,
                                                               const array_ref& src,
                                                               const value_range& finite) {
  const auto is_flat = [](const value_range& range) {
    return range.least.real == range.greatest.real && range.least.floor == range.greatest.floor;
  };
  if (is_flat(finite)) return std::nullopt;
  // The farthest outliers can hide nearer ones in the bins of the rest, so look again.
  for (std::optional<value_range> found;;) {
    value_range rest = found.value_or(finite);
    const outlier_counts outside = count_outliers(
        download<std::uint64_t>(op.line(), binning(src.type, rest, 256).count(op, src)));
    if (outside.below + outside.above == 0) return found;
    sorted_pixels sorted(in_one_part(op, src));
    if (outside.below > 0) rest.least = sorted.at(outside.below);
    if (outside.above > 0) rest.greatest = sorted.at(sorted.size() - 1 - outside.above);
    if (is_flat(rest)) return found;
    found = rest;
  }
}

}  // namespace clespan::detail
