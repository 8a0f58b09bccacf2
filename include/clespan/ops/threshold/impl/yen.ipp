#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/threshold.hpp>
#include <clespan/ops/threshold/impl/global.hpp>
#include <clespan/ops/threshold/impl/levels.hpp>
#include <clespan/ops/threshold/yen.hpp>

namespace clespan::detail {

/// The number of equally full bins that would be as concentrated as those that it is given.
struct effective_bins {
  double sum = 0;
  double squares = 0;

  double add(std::uint64_t count) {
    sum += static_cast<double>(count);
    squares += static_cast<double>(count) * static_cast<double>(count);
    return sum == 0 ? 0 : sum * sum / squares;
  }
};

/// Yen's criterion for a split after each bin: the product of both classes' effective bins.
CLESPAN_DECL std::vector<double> yen_criteria(const pixel_counts& counts) {
  std::vector<double> criteria(counts.size());
  effective_bins upper;
  for (std::size_t bin = counts.size() - 1; bin > 0; --bin) {
    criteria[bin - 1] = upper.add(counts[bin]);
  }
  effective_bins lower;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) criteria[bin] *= lower.add(counts[bin]);
  return criteria;
}

CLESPAN_DECL std::size_t place_of_greatest(const std::vector<double>& values) {
  return static_cast<std::size_t>(std::max_element(values.begin(), values.end()) - values.begin());
}

CLESPAN_DECL std::size_t yen_split(const pixel_counts& counts) {
  return place_of_greatest(yen_criteria(counts));
}

/// Of the splits within 0.1% of the best, the one that scikit-image's sums in float prefer.
CLESPAN_DECL std::size_t yen_split_with_rounding(const pixel_counts& counts) {
  std::vector<double> criteria = yen_criteria(counts);
  const double good = 0.999 * criteria[place_of_greatest(criteria)];
  const auto all = static_cast<float>(std::accumulate(counts.begin(), counts.end(), 0ULL));
  const auto share = [&](std::size_t bin) { return static_cast<float>(counts[bin]) / all; };
  std::vector<float> squares(counts.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin) squares[bin] = share(bin) * share(bin);
  std::vector<float> from(counts.size());
  std::partial_sum(squares.rbegin(), squares.rend(), from.rbegin());
  float below = 0;
  float up_to = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    below += share(bin);
    up_to += squares[bin];
    const float sizes = below * (1 - below);
    criteria[bin] =
        criteria[bin] < good ? -1 : std::log(1 / (up_to * from[bin + 1]) * (sizes * sizes));
  }
  return place_of_greatest(criteria);
}

CLESPAN_DECL std::uint64_t exact_yen_key(const counted_image& image) {
  return image.keys().first + yen_split_with_rounding(count_values(image));
}

/// Each run of cells that touch, as one cell from its least to its greatest pixel.
CLESPAN_DECL std::vector<pixel_cell> islands_of(const image_parts& image,
                                                const std::vector<pixel_cell>& cells) {
  std::vector<pixel_cell> islands;
  for (const pixel_cell& cell : cells) {
    if (islands.empty() || islands.back().keys.last + 1 < cell.keys.first) {
      islands.push_back({cell.keys, 0});
    }
    islands.back().keys.last = cell.keys.last;
    islands.back().count += cell.count;
  }
  std::vector<pixel_cell*> wide;
  for (pixel_cell& island : islands) {
    if (island.keys.span() > 0) wide.push_back(&island);
  }
  // Whatever stands in for the other pixels must not widen the range: integers take one for each
  // end.
  const pixel_type type = image.type;
  const std::size_t each = is_real(type) ? 1 : 2;
  const auto ranges = image.ranges(each * wide.size(), [&](const operation&, const array_ref& src) {
    std::vector<term> terms;
    for (const pixel_cell* island : wide) {
      const scalar least = value_of_key(type, island->keys.first);
      const scalar greatest = value_of_key(type, island->keys.last);
      const term inside = term(src) >= least && term(src) <= greatest;
      terms.push_back(is_real(type) ? choose(inside, src, std::numeric_limits<double>::quiet_NaN())
                                    : choose(inside, src, convert(greatest, type)));
      if (!is_real(type)) terms.push_back(choose(inside, src, convert(least, type)));
    }
    return terms;
  });
  for (std::size_t k = 0; k < wide.size(); ++k) {
    const value_range range{ranges[each * k].least, ranges[(each * (k + 1)) - 1].greatest};
    if (!range.empty()) wide[k]->keys = keys_of(type, range);
  }
  return islands;
}

/// About 256 bins of one width over the islands, and none over the gaps between them.
CLESPAN_DECL std::vector<pixel_cell> bins_over(const counted_image& image,
                                               const std::vector<pixel_cell>& islands) {
  const auto length = [&](const key_range& keys) {
    return half_distance(image.type, keys.first, keys.last);
  };
  double covered = 0;
  for (const pixel_cell& island : islands) covered += length(island.keys);
  std::vector<pixel_cell> cells;
  for (const pixel_cell& island : islands) {
    double bins = covered > 0 ? std::round(length(island.keys) / covered * 256) : 0;
    if (!is_real(image.type)) {  // whose bins are a power of two wide
      const std::uint64_t width = std::bit_ceil(static_cast<std::uint64_t>(covered / 128) + 1);
      const std::uint64_t whole_bins = island.keys.span() / width;
      bins = static_cast<double>(whole_bins + 1);
    }
    const std::vector<pixel_cell> own =
        bins < 2 ? std::vector{island}
                 : image.cells({image.type, island.keys, static_cast<std::size_t>(bins)});
    cells.insert(cells.end(), own.begin(), own.end());
  }
  return cells;
}

/// Yen's criterion needs bins of one width that are neither crowded nor mostly single pixels. While
/// the pixels crowd into a few, the bins are spread anew over only the stretches that hold any.
CLESPAN_DECL std::uint64_t refined_yen_key(const counted_image& image) {
  constexpr int most_rounds = 8;
  std::vector<pixel_cell> cells{{image.keys(), 0}};
  for (int round = 1;; ++round) {
    if (round > 1) cells = islands_of(image, cells);
    cells = bins_over(image, cells);
    pixel_counts counts;
    effective_bins all;
    double spread = 0;
    bool can_split = false;
    for (const pixel_cell& cell : cells) {
      counts.push_back(cell.count);
      spread = all.add(cell.count);
      can_split = can_split || (cell.count > 1 && cell.keys.span() > 0);
    }
    if (cells.empty()) return image.keys().last;
    if (cells.size() >= 64 || spread >= 16 || !can_split || round == most_rounds) {
      return cells[yen_split(counts)].keys.last;
    }
  }
}

CLESPAN_DECL threshold_level yen_level(const image_parts& parts, otsu_binning binning) {
  const counted_image image = counted(parts);
  const auto bins = static_cast<threshold_bins>(binning);
  if (image.is_flat()) return {image.finite_range.least.real, image.finite_range.least};
  if (bins != threshold_bins::clesperanto && image.has_few_values()) {
    return level_at_key(image.type, exact_yen_key(image));
  }
  if (bins != threshold_bins::adaptive) return level_in_fixed_bins(image, bins, yen_split);
  return level_at_key(image.type, refined_yen_key(image));
}

CLESPAN_DECL double threshold_yen_value(call& call, const term& mask, otsu_binning binning) {
  call.needs_whole_image();
  return threshold_values(call, mask,
                          [&](const operation& op, const array_ref& src) {
                            return yen_level(in_one_part(op, src), binning);
                          })
      .front();
}

CLESPAN_DECL void threshold_yen(call& call, const term& mask, otsu_binning binning) {
  call.needs_whole_image();
  apply_threshold(call, mask, [&](const operation& op, const array_ref& src) {
    return yen_level(in_one_part(op, src), binning);
  });
}

}  // namespace clespan::detail
