#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/ops/threshold/histogram_methods.hpp>
#include <clespan/ops/threshold/impl/global.hpp>
#include <clespan/ops/threshold/impl/levels.hpp>
#include <clespan/ops/threshold/impl/usual_bins.hpp>
#include <clespan/ops/threshold/yen.hpp>

namespace clespan::detail {

/// Some pixels: how many, and the sum of their distances from the least, or of their bins.
struct pixel_sums {
  double count = 0;
  double sum = 0;

  [[nodiscard]] double mean() const { return sum / count; }
  friend pixel_sums operator-(const pixel_sums& a, const pixel_sums& b) {
    return {a.count - b.count, a.sum - b.sum};
  }
};

/// Of the bins before each, and then of all.
CLESPAN_DECL std::vector<pixel_sums> sums_before(const pixel_counts& counts) {
  std::vector<pixel_sums> before(counts.size() + 1);
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const auto count = static_cast<double>(counts[bin]);
    before[bin + 1] = {before[bin].count + count,
                       before[bin].sum + (count * static_cast<double>(bin))};
  }
  return before;
}

/// Li's threshold, as a distance from the least pixel. `above` sums the pixels beyond one.
CLESPAN_DECL double li_rise(function_ref<pixel_sums(double)> above, double tolerance) {
  constexpr int most_steps = 1000;
  const pixel_sums all = above(-1);
  double rise = all.mean();
  for (int step = 0; step < most_steps; ++step) {
    const pixel_sums upper = above(rise);
    const double low = (all - upper).mean();
    if (const bool has_two_classes = low > 0 && upper.count > 0; !has_two_classes) break;
    const double last =
        std::exchange(rise, (upper.mean() - low) / (std::log(upper.mean()) - std::log(low)));
    if (std::abs(rise - last) <= tolerance) break;
  }
  return rise;
}

CLESPAN_DECL threshold_level li_level(const counted_image& image) {
  const pixel_type type = image.type;
  const scalar least = image.finite_range.least;
  if (image.is_flat()) return {least.real, least};
  double rise = 0;
  if (image.has_few_values()) {
    const std::vector<pixel_sums> before = sums_before(count_values(image));
    rise = li_rise(
        [&](double level) {
          return before.back() - before.at(static_cast<std::size_t>(level + 1));
        },
        0.5);
  } else {
    // Halves of reals cannot overflow.
    const double scale = is_real(type) ? 0.5 : 1;
    const auto above = [&](double level) {
      const std::vector<double> sums = image.sums(2, [&](const operation&, const array_ref& src) {
        const term rises = is_real(type) ? (finite_values(src) * scale) - (least.real * scale)
                                         : formula(pixel_type::uint64, "(ulong)a - (ulong)b",
                                                   {src, convert(least, type)});
        const term is_above = rises > level;
        return std::vector{is_above, formula(rises.type(), "a ? b : 0", {is_above, rises})};
      });
      return pixel_sums{sums[0], sums[1]};
    };
    rise = li_rise(above, is_real(type) ? 0 : 0.5) / scale;
  }
  const double value = least.real + rise;
  if (!is_real(type))
    return {value, value_of_key(type, key_of(type, least) + static_cast<std::uint64_t>(rise))};
  return {value, greatest_pixel_up_to(type, value)};
}

CLESPAN_DECL std::size_t triangle_bin(const pixel_counts& counts) {
  const auto peak =
      static_cast<std::size_t>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  const std::size_t last = counts.size() - 1;
  const bool falls_upward = peak < last - peak;
  const std::size_t width = falls_upward ? last - peak : peak;
  std::size_t best = falls_upward ? last : 0;
  double deepest = -std::numeric_limits<double>::infinity();
  for (std::size_t step = 0; step < width; ++step) {
    const std::size_t bin = falls_upward ? last - step : step;
    const double depth = (static_cast<double>(counts[peak]) * static_cast<double>(step)) -
                         (static_cast<double>(width) * static_cast<double>(counts[bin]));
    if (depth > deepest) {
      deepest = depth;
      best = bin;
    }
  }
  return best;
}

CLESPAN_DECL std::size_t isodata_bin(const pixel_counts& counts) {
  const std::vector<pixel_sums> before = sums_before(counts);
  std::size_t bin = 0;
  while (bin + 2 < counts.size() &&
         before[bin + 1].mean() + (before.back() - before[bin + 1]).mean() >=
             2 * static_cast<double>(bin + 1))
    ++bin;
  return bin;
}

CLESPAN_DECL threshold_level level_by(const image_parts& image, threshold_method method) {
  if (method == threshold_method::li) return li_level(counted(image));
  const usual_bins bins(image);
  return bins.centre(method == threshold_method::triangle ? triangle_bin(bins.counts())
                                                          : isodata_bin(bins.counts()));
}

struct method_finder {
  threshold_method method;

  threshold_level operator()(const operation& op, const array_ref& src) const {
    return level_by(in_one_part(op, src), method);
  }
};

CLESPAN_DECL void threshold_by(call& call, threshold_method method, const term& mask) {
  call.needs_whole_image();
  apply_threshold(call, mask, method_finder{method});
}

CLESPAN_DECL double threshold_value_by(call& call, threshold_method method, const term& mask) {
  if (method == threshold_method::otsu)
    return threshold_otsu_values(call, mask, otsu_binning::adaptive).front();
  if (method == threshold_method::yen)
    return threshold_yen_value(call, mask, otsu_binning::adaptive);
  call.needs_whole_image();
  return threshold_values(call, mask, method_finder{method}).front();
}

/// Where each class ends among the filled bins, given the sums before each. It is dynamic
/// programming, in which the best start of a last class never falls as its end rises.
CLESPAN_DECL std::vector<std::size_t> best_class_ends(const std::vector<pixel_sums>& before,
                                                      std::size_t classes) {
  const std::size_t bins = before.size() - 1;
  const double mean = before.back().mean();
  const auto spread = [&](std::size_t first, std::size_t end) {
    const pixel_sums own = before[end] - before[first];
    return own.count * std::pow(own.mean() - mean, 2);
  };
  std::vector<double> best(bins + 1);
  for (std::size_t end = 1; end <= bins; ++end) best[end] = spread(0, end);
  std::vector<std::vector<std::size_t>> starts(classes, std::vector<std::size_t>(bins + 1));
  for (std::size_t earlier = 1; earlier < classes; ++earlier) {
    std::vector<double> next(bins + 1, -1);
    // Each is a stretch of ends, and the stretch in which their starts lie.
    std::vector<std::array<std::size_t, 4>> open{
        {earlier + 1 == classes ? bins : earlier + 1, bins, earlier, bins - 1}};
    while (!open.empty()) {
      const auto [low, high, first, last] = open.back();
      open.pop_back();
      const std::size_t end = (low + high) / 2;
      for (std::size_t start = first; start <= (std::min)(last, end - 1); ++start) {
        if (const double total = best[start] + spread(start, end); total > next[end]) {
          next[end] = total;
          starts[earlier][end] = start;
        }
      }
      if (low < end) open.push_back({low, end - 1, first, starts[earlier][end]});
      if (end < high) open.push_back({end + 1, high, starts[earlier][end], last});
    }
    best = next;
  }
  std::vector<std::size_t> ends(classes, bins);
  for (std::size_t k = classes - 1; k > 0; --k) ends[k - 1] = starts[k][ends[k]];
  return ends;
}

CLESPAN_DECL std::vector<threshold_level> multiotsu_levels(const image_parts& image, int classes) {
  if (classes < 2 || classes > 16)
    fail<argument_error>({image.name, ": classes is ", classes, ", but must be from 2 to 16"});
  const usual_bins bins(image);
  const std::vector<pixel_sums> all = sums_before(bins.counts());
  std::vector<pixel_sums> before(1);
  std::vector<std::size_t> filled;
  for (std::size_t bin = 0; bin < bins.counts().size(); ++bin) {
    if (bins.counts()[bin] == 0) continue;
    filled.push_back(bin);
    before.push_back(all[bin + 1]);
  }
  if (filled.size() < static_cast<std::size_t>(classes)) {
    fail<argument_error>({image.name, ": the pixels fill ", filled.size(),
                          " bins, which are too few for ", classes, " classes"});
  }
  std::vector<threshold_level> levels;
  for (const std::size_t end : best_class_ends(before, static_cast<std::size_t>(classes))) {
    if (end < filled.size()) levels.push_back(bins.split_after(filled[end - 1]));
  }
  return levels;
}

CLESPAN_DECL term classes_by(const std::vector<threshold_level>& levels, const term& pixels) {
  term passed = pixels > levels.front().pixel;
  for (std::size_t k = 1; k < levels.size(); ++k)
    passed = formula(pixel_type::uint8, "a + b", {passed, pixels > levels[k].pixel});
  return passed;
}

CLESPAN_DECL std::vector<threshold_level> multiotsu_levels(call& call, int classes,
                                                           const array_ref& mask) {
  call.needs_whole_image();
  return multiotsu_levels(in_one_part(call.op, pixels_within(call.op, call.src(), mask)), classes);
}

CLESPAN_DECL void threshold_multiotsu(call& call, int classes, const term& mask) {
  const array_ref& dst = call.dst();
  if (dst.size() == 0) return;
  const array_ref inside = mask_for(call, mask);
  const term passed = classes_by(multiotsu_levels(call, classes, inside), call.src());
  store(call.op, inside.memory ? choose(inside, passed, 0) : passed, dst);
}

CLESPAN_DECL std::vector<double> threshold_multiotsu_values(call& call, int classes,
                                                            const term& mask) {
  std::vector<double> values;
  for (const threshold_level& level : multiotsu_levels(call, classes, mask_for(call, mask)))
    values.push_back(level.value);
  return values;
}

}  // namespace clespan::detail
