#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <clespan/ops/threshold.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

/// How many pixels have each value.
using tally = std::map<double, double>;

struct moments {
  double count = 0;
  double sum = 0;
  double squared_counts = 0;
};

double otsu(const moments& lower, const moments& upper) {
  return lower.count * upper.count *
         std::pow((lower.sum / lower.count) - (upper.sum / upper.count), 2);
}

double yen(const moments& lower, const moments& upper) {
  return (2 * std::log(lower.count * upper.count)) -
         std::log(lower.squared_counts * upper.squared_counts);
}

/// The first value after which a split is best.
double level(const image& a, double (*criterion)(const moments&, const moments&)) {
  tally counts;
  for (const double value : a.pixels) ++counts[value];
  double best = counts.begin()->first;
  double highest = -infinity;
  for (const auto& split : counts) {
    std::array<moments, 2> sides;
    for (const auto& [value, count] : counts) {
      moments& side = sides[value > split.first ? 1 : 0];
      side = {side.count + count, side.sum + (count * value),
              side.squared_counts + (count * count)};
    }
    if (sides[1].count > 0 && criterion(sides[0], sides[1]) > highest) {
      highest = criterion(sides[0], sides[1]);
      best = split.first;
    }
  }
  return best;
}

/// Of the pixels up to a threshold, and of those above it.
std::array<double, 2> class_means(const image& a, double threshold) {
  std::array<numbers, 2> classes;
  for (const double value : a.pixels) classes.at(value > threshold ? 1 : 0).push_back(value);
  return {mean(classes[0]), mean(classes[1])};
}

double li(const image& a) {
  const double lowest = least(a.pixels);
  double now = mean(a.pixels);
  for (double before = -infinity; std::abs(now - before) > 0.5;) {
    const auto [low, high] = class_means(a, before = now);
    now = lowest + ((high - low) / std::log((high - lowest) / (low - lowest)));
  }
  return now;
}

double isodata(const image& a) {
  double threshold = least(a.pixels);
  while (std::floor((class_means(a, threshold)[0] + class_means(a, threshold)[1]) / 2) != threshold)
    ++threshold;
  return threshold;
}

/// The value farthest below the line from the histogram's peak to the end of its longer tail.
double triangle(const image& a) {
  tally counts;
  for (const double value : a.pixels) ++counts[value];
  const auto [peak, height] = *std::ranges::max_element(counts, {}, &tally::value_type::second);
  const double low = least(a.pixels);
  const double high = greatest(a.pixels);
  const double end = peak - low < high - peak ? high : low;
  const auto depth = [&, width = peak - end, top = height](double value) {
    return (top * (value - end) / width) - counts[value];
  };
  double best = end;
  for (int step = 1; step < std::abs(peak - end); ++step) {
    const double value = end + std::copysign(step, peak - end);
    if (depth(value) > depth(best)) best = value;
  }
  return best;
}

/// Tries all pairs of thresholds.
numbers three_classes(const image& a) {
  tally counts;
  for (const double value : a.pixels) ++counts[value];
  numbers best;
  double highest = 0;
  for (const auto& first : counts) {
    for (const auto& second : counts) {
      std::array<moments, 3> classes;
      for (const auto& [value, count] : counts) {
        moments& own = classes.at(value <= first.first ? 0 : value <= second.first ? 1 : 2);
        own = {own.count + count, own.sum + (count * value)};
      }
      double spread = 0;  // NaN if a class is empty
      for (const moments& each : classes) spread += each.sum * each.sum / each.count;
      if (spread > highest) {
        highest = spread;
        best = {first.first, second.first};
      }
    }
  }
  return best;
}

image chosen(const image& a, const image& inside) {
  numbers kept;
  for (const point& p : a.points()) {
    if (inside[p] != 0) kept.push_back(a[p]);
  }
  return kept;
}

/// Each pixel at the nearest of 256 centres.
image binned(const image& a) {
  const double low = least(a.pixels);
  const double span = greatest(a.pixels) - low;
  return each_pixel(
      a, [&](double v) { return low + (std::round((v - low) * 255 / span) * span / 255); });
}

image above(const image& a, double threshold) {
  return each_pixel(a, [&](double value) { return value > threshold ? 1 : 0; });
}

image moved(const image& inside, const image& a, double inside_weight) {
  const double count = sum(inside.pixels);
  const double total = sum(each_pixel(a, inside, std::multiplies()).pixels);
  const double outside_mean = (sum(a.pixels) - total) / (static_cast<double>(a.size()) - count);
  return generate(a.extents, [&](const point& p) {
    const auto differs = [&](const point& step) {
      return inside.nearest(plus(p, step)) != inside.nearest(minus(p, step));
    };
    if (!differs({1, 0, 0}) && !differs({0, 1, 0}) && !differs({0, 0, 1})) return inside[p];
    const double cost = inside_weight * std::pow(a[p] - (total / count), 2);
    return cost < std::pow(a[p] - outside_mean, 2) ? 1.0 : 0.0;
  });
}

/// Keeps a pixel on `side` only within a line, or in a stack a plane, of that side.
image trimmed(const image& inside, double side) {
  const bool is_stack = inside.extents[0] > 1;
  std::vector<point> normals{{0, 0, 1}, {0, 1, 0}, {0, 1, 1}, {0, 1, -1}};
  if (is_stack)
    normals.insert(normals.end(), {{1, 0, 0}, {1, 0, 1}, {1, 0, -1}, {1, 1, 0}, {1, -1, 0}});
  const std::vector<point> box = image({is_stack ? 3 : 1, 3, 3}, 0.0).points();
  return generate(inside.extents, [&](const point& p) {
    const auto is_whole = [&](const point& normal) {
      return std::ranges::all_of(box, [&](const point& cell) {
        const point step = minus(cell, {is_stack ? 1 : 0, 1, 1});
        const point q = plus(p, step);
        return (step[0] * normal[0]) + (step[1] * normal[1]) + (step[2] * normal[2]) != 0 ||
               (inside.contains(q) ? inside[q] : 0) == side;
      });
    };
    return std::ranges::any_of(normals, is_whole) ? side : 1 - side;
  });
}

image chan_vese(const image& a, int steps, double inside_weight) {
  image inside = generate(a.extents, [](const point& p) {
    return static_cast<double>(((p[0] / 5) + (p[1] / 5) + (p[2] / 5)) % 2);
  });
  for (int step = 0; step < steps; ++step) {
    inside = trimmed(trimmed(moved(inside, a, inside_weight), step % 2), 1 - (step % 2));
  }
  return inside;
}

/// Only for these is the very best split promised.
constexpr auto whole_nuclei = nuclei.as<std::uint16_t>();
constexpr auto their_bins = cle::otsu_binning::clesperanto;

void add_histogram_methods() {
  const auto gives_mask = [](row added) {
    return added.returns<std::uint8_t>().whole_image().holds(flat_gives_zero | ignores_offset |
                                                             commutes);
  };
  const auto gives_level = [](row added) {
    return added.tolerance(1e-12).whole_image().holds(keeps_flat | follows_offset | commutes);
  };
  gives_mask(ROW("threshold_li", (whole_nuclei), cle::threshold_li(a, dst...)))
      .REFERENCE(above(a, li(a)))
      .python("a > skimage.filters.threshold_li(a)");
  gives_level(ROW("threshold_li_value", (whole_nuclei), cle::threshold_li_value(a)))
      .REFERENCE(li(a))
      .python("skimage.filters.threshold_li(a)", 1e-6);
  gives_mask(ROW("threshold_triangle", (whole_nuclei), cle::threshold_triangle(a, dst...)))
      .REFERENCE(above(a, triangle(a)))
      .python("a > skimage.filters.threshold_triangle(a)");
  gives_level(ROW("threshold_triangle_value", (whole_nuclei), cle::threshold_triangle_value(a)))
      .REFERENCE(triangle(a))
      .python("skimage.filters.threshold_triangle(a)");
  gives_mask(ROW("threshold_isodata", (whole_nuclei), cle::threshold_isodata(a, dst...)))
      .REFERENCE(above(a, isodata(a)))
      .python("a > skimage.filters.threshold_isodata(a)");
  gives_level(ROW("threshold_isodata_value", (whole_nuclei), cle::threshold_isodata_value(a)))
      .REFERENCE(isodata(a))
      .python("skimage.filters.threshold_isodata(a)");
  gives_level(ROW("threshold_value", (whole_nuclei, cells),
                  cle::threshold_value(a, cle::threshold_method::otsu, {.mask = b})))
      .REFERENCE(level(chosen(a, b), otsu))
      .python("skimage.filters.threshold_otsu(a[b != 0])");
  ROW("threshold_multiotsu", (whole_nuclei), cle::threshold_multiotsu(a, dst...))
      .REFERENCE(
          each_pixel(above(a, three_classes(a)[0]), above(a, three_classes(a)[1]), std::plus<>()))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(ignores_offset | ignores_scale | commutes)
      .python("np.digitize(a, skimage.filters.threshold_multiotsu(a), right=True)");
  ROW("threshold_multiotsu_values", (whole_nuclei), cle::threshold_multiotsu_values(a))
      .REFERENCE(three_classes(a))
      .whole_image()
      .holds(follows_offset | follows_scale | commutes)
      .python("skimage.filters.threshold_multiotsu(a)");
}

/// Whether each pixel is above what `rule` makes of its window.
image above_window(const image& a, const point& radius, edge::kind beyond,
                   double (*rule)(const numbers&)) {
  return each_pixel(a, filtered(a, box(a, radius), rule, {beyond}), std::greater<>());
}

double niblack(const numbers& seen) { return mean(seen) - (0.2 * std::sqrt(variance(seen))); }
double sauvola(const numbers& seen) {
  return mean(seen) * (1 + (0.3 * ((std::sqrt(variance(seen)) / 50) - 1)));
}

image hysteresis(const image& a, double low, double high) {
  const image parts = components(above(a, low), ball(a, {1, 1, 1}));
  const numbers strong = chosen(parts, above(a, high)).pixels;
  return each_pixel(parts, [&](double id) { return std::ranges::count(strong, id) > 0; });
}

void add_local_methods() {
  ROW("threshold_local", (nuclei), cle::threshold_local(a, dst..., zyx(7, 7, 13), {.offset = -3}))
      .REFERENCE(above(each_pixel(a, gaussian(a, {1, 1, 2}, {edge::reflect}), std::minus<>()), 3))
      .returns<std::uint8_t>()
      .holds(flat_gives_zero | ignores_offset | commutes)
      .stays_within(8)
      .python("a > skimage.filters.threshold_local(a, zyx(7, 7, 13), offset=-3)");
  ROW("threshold_local:box", (nuclei),
      cle::threshold_local(a, dst..., zyx(3, 5, 9), {cle::local_mean::box, 0.321}))
      .REFERENCE(above_window(a, {1, 2, 4}, edge::reflect,
                              [](const numbers& seen) { return mean(seen) - 0.321; }))
      .python("a > skimage.filters.threshold_local(a, zyx(3, 5, 9), 'mean', 0.321)");
  ROW("threshold_niblack", (nuclei), cle::threshold_niblack(a, dst..., zyx(3, 5, 9)))
      .REFERENCE(above_window(a, {1, 2, 4}, edge::mirror, niblack))
      .returns<std::uint8_t>()
      .holds(flat_gives_zero | ignores_offset | ignores_scale | commutes)
      .stays_within(4)
      .python("a > skimage.filters.threshold_niblack(a.astype(float), zyx(3, 5, 9))");
  ROW("threshold_sauvola", (nuclei), cle::threshold_sauvola(a, dst..., zyx(3, 5, 9), {0.3, 50}))
      .REFERENCE(above_window(a, {1, 2, 4}, edge::mirror, sauvola))
      .returns<std::uint8_t>()
      .holds(commutes)
      .stays_within(4)
      .python("a > skimage.filters.threshold_sauvola(a.astype(float), zyx(3, 5, 9), 0.3, 50)");
  ROW("apply_hysteresis_threshold", (nuclei), cle::apply_hysteresis_threshold(a, dst..., 21, 100))
      .REFERENCE(hysteresis(a, 21, 100))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(flat_gives_zero | commutes)
      .python("skimage.filters.apply_hysteresis_threshold(a, 21, 100)");
}

FAMILY(threshold) {
  add_histogram_methods();
  add_local_methods();
  constexpr unsigned is_a_mask = flat_gives_zero | ignores_offset | ignores_scale | commutes;
  constexpr unsigned is_a_level = keeps_flat | follows_offset | follows_scale | commutes;
  ROW("threshold_mean", (nuclei), cle::threshold_mean(a, dst...))
      .REFERENCE(above(a, mean(a.pixels)))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(is_a_mask)
      .python("cle.threshold_mean(a)");

  ROW("threshold_otsu", (whole_nuclei), cle::threshold_otsu(a, dst...))
      .REFERENCE(above(a, level(a, otsu)))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(is_a_mask)
      .python("a > skimage.filters.threshold_otsu(a)")
      .differs("Bins of a threshold")
      .timed_against("cle.threshold_otsu(a)");
  ROW("threshold_otsu:clesperanto", (nuclei), cle::threshold_otsu(a, dst..., {their_bins}))
      .REFERENCE(above(a, level(binned(a), otsu)))
      .whole_image()
      .python("cle.threshold_otsu(a)");
  ROW("threshold_otsu_value", (whole_nuclei), cle::threshold_otsu_value(a))
      .REFERENCE(level(a, otsu))
      .whole_image()
      .holds(is_a_level)
      .python("skimage.filters.threshold_otsu(a)");

  ROW("threshold_yen", (whole_nuclei), cle::threshold_yen(a, dst...))
      .REFERENCE(above(a, level(a, yen)))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(is_a_mask)
      .python("a > skimage.filters.threshold_yen(a)")
      .differs("Bins of a threshold")
      .timed_against("cle.threshold_yen(a)");
  ROW("threshold_yen:clesperanto", (nuclei), cle::threshold_yen(a, dst..., {their_bins}))
      .REFERENCE(above(a, level(binned(a), yen)))
      .whole_image()
      .python("cle.threshold_yen(a)");
  ROW("threshold_yen_value", (whole_nuclei), cle::threshold_yen_value(a))
      .REFERENCE(level(a, yen))
      .whole_image()
      .holds(is_a_level)
      .python("skimage.filters.threshold_yen(a)");

  ROW("morphological_chan_vese", (nuclei),
      cle::morphological_chan_vese(a, dst..., {.num_iter = 6, .lambda1 = 1.5}))
      .REFERENCE(chan_vese(a, 6, 1.5))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(ignores_offset | ignores_scale)
      .python("skimage.segmentation.morphological_chan_vese(a.astype(float), 6, lambda1=1.5)")
      .differs("Smoothing of a contour")
      .timed_against("cle.morphological_chan_vese(a, num_iter=6, lambda1=1.5)");
}

}  // namespace
}  // namespace cases
