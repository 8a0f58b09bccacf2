#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/binning.hpp>
#include <clespan/engines/otsu_bounds.hpp>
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

CLESPAN_DECL counted_image counted(const operation& op, const array_ref& src) {
  return {op.name(), src.type, finite_range_of(op, src),
          [&op, src](std::size_t /*size*/, pixel_counter counter) {
            return download<std::uint64_t>(op.line(), counter(op, src));
          }};
}

CLESPAN_DECL std::vector<value_window> count_values(
    const counted_image& image, function_ref<void(std::vector<pixel_cell>&)> choose) {
  constexpr std::size_t most = pixel_grid::most_bins;
  const key_range all = image.keys();
  if (all.span() < most) {
    const auto size = static_cast<std::size_t>(all.span() + 1);
    const auto count = [&](const operation& op, const array_ref& src) {
      return src.pixel_bytes() == 1 ? binning(src.type, image.finite_range, size).count(op, src)
                                    : pixel_grid(src.type, all, most).count(op, src);
    };
    return {{0, image.count(size, count)}};
  }

  std::vector<pixel_cell> cells = image.cells({image.type, all, first_threshold_bins});
  choose(cells);
  std::vector<key_range> stretches;
  for (const pixel_cell& cell : cells) {
    if (stretches.empty() || cell.keys.last - stretches.back().first >= most) {
      stretches.push_back(cell.keys);
    }
    stretches.back().last = cell.keys.last;
  }
  constexpr std::size_t stride = most + pixel_grid::outside_counters;
  const auto count = [&](const operation& op, const array_ref& src) {
    array_ref counts = op.zeros(pixel_type::uint64, stretches.size() * stride);
    for (std::size_t at = 0; at < stretches.size(); ++at) {
      pixel_grid(src.type, stretches[at], most).add_counts(op, src, counts, at * stride, all.first);
    }
    return counts;
  };
  const pixel_counts counts = image.count(stretches.size() * stride, count);
  std::vector<value_window> windows;
  for (const key_range& keys : stretches) {
    const std::uint64_t* own = &counts[windows.size() * stride];
    const std::uint64_t* rest = own + keys.span() + 1;
    windows.push_back({keys.first - all.first, {own, rest}, rest[0], rest[1], rest[2], rest[3]});
  }
  return windows;
}

CLESPAN_DECL threshold_level level_at_key(pixel_type type, std::uint64_t key) {
  const scalar pixel = value_of_key(type, key);
  return {pixel.real, pixel};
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

/// The first of the best splits that it is shown.
struct otsu_search {
  double origin = 0;  // the value at distance 0
  /// scikit-image rounds the product of the classes' sizes to float, which decides near ties.
  bool rounds_sizes = false;
  std::uint64_t best = 0;
  double greatest = 0;

  void take(const value_window& window);
};

CLESPAN_DECL void otsu_search::take(const value_window& window) {
  const auto real = [](std::uint64_t whole) { return static_cast<double>(whole); };
  double below = real(window.below);
  double below_sum = real(window.below_sum) + (below * origin);
  double all = below + real(window.above);
  double sum = real(window.below_sum + window.above_sum) + (all * origin);
  for (std::size_t bin = 0; bin < window.counts.size(); ++bin) {
    all += real(window.counts[bin]);
    sum += real(window.counts[bin]) * (origin + real(window.first + bin));
  }
  for (std::size_t bin = 0; bin < window.counts.size(); ++bin) {
    below += real(window.counts[bin]);
    below_sum += real(window.counts[bin]) * (origin + real(window.first + bin));
    if (window.counts[bin] == 0 || below == all) continue;
    const double sizes = below * (all - below);
    const double gap = ((sum - below_sum) / (all - below)) - (below_sum / below);
    const double variance = (rounds_sizes ? static_cast<float>(sizes) : sizes) * (gap * gap);
    if (variance > greatest) {
      greatest = variance;
      best = window.first + bin;
    }
  }
}

CLESPAN_DECL std::size_t otsu_split(const pixel_counts& counts) {
  otsu_search search;
  search.take({0, counts});
  return static_cast<std::size_t>(search.best);
}

CLESPAN_DECL std::uint64_t exact_otsu_key(const counted_image& image) {
  const auto keep_contenders = [&](std::vector<pixel_cell>& cells) {
    cells = otsu_bounds(image.type, cells).contenders();
  };
  otsu_search search{facts(image.type).bytes <= 2 ? image.finite_range.least.real : 0, true};
  for (const value_window& window : count_values(image, keep_contenders)) search.take(window);
  return image.keys().first + search.best;
}

CLESPAN_DECL std::uint64_t refined_otsu_key(const counted_image& image) {
  // Each pass narrows the most doubtful cell at least fourfold. Only a source that changes between
  // passes could use them all.
  constexpr int most_passes = 64;
  std::vector<pixel_cell> cells = image.cells({image.type, image.keys(), first_threshold_bins});
  for (int pass = 1; cells.size() > 1; ++pass) {
    const otsu_bounds bounds(image.type, cells);
    const auto run = bounds.run_to_refine();
    if (!run || pass == most_passes) return cells[bounds.best()].keys.last;
    auto first = cells.begin() + static_cast<std::ptrdiff_t>(run->first);
    auto last = cells.begin() + static_cast<std::ptrdiff_t>(run->last);
    pixel_grid grid(image.type, {first->keys.first, last->keys.last}, pixel_grid::most_bins);
    const std::uint64_t keys_in_a_bin = (last->keys.last - first->keys.first) / grid.bins();
    if (grid.is_by_keys() && keys_in_a_bin > cells[run->worst].keys.span() / 4) {
      // The keys of reals crowd near 0, and would take up the bins.
      first = last = cells.begin() + static_cast<std::ptrdiff_t>(run->worst);
      grid = {image.type, first->keys, pixel_grid::most_bins};
    }
    const std::vector<pixel_cell> finer = image.cells(grid);
    cells.insert(cells.erase(first, last + 1), finer.begin(), finer.end());
  }
  return image.keys().last;  // to this device, which flushes denormals, the image is flat
}

CLESPAN_DECL threshold_level otsu_level(const counted_image& image, threshold_bins bins) {
  if (image.is_flat()) return {image.finite_range.least.real, image.finite_range.least};
  if (bins != threshold_bins::clesperanto && image.has_few_values()) {
    return level_at_key(image.type, exact_otsu_key(image));
  }
  if (bins != threshold_bins::adaptive) return level_in_fixed_bins(image, bins, otsu_split);
  return level_at_key(image.type, refined_otsu_key(image));
}

CLESPAN_DECL void otsu_mask(const operation& op, const array_ref& src, const array_ref& dst) {
  store(op, term(src) > otsu_level(counted(op, src), threshold_bins::adaptive).pixel, dst);
}

}  // namespace clespan::detail
