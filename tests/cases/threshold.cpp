#include <algorithm>
#include <cmath>
#include <map>

#include <clespan/ops/threshold.hpp>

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
constexpr cle::otsu_options their_bins{cle::otsu_binning::clesperanto};

FAMILY(threshold) {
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
  ROW("threshold_otsu:clesperanto", (nuclei), cle::threshold_otsu(a, dst..., their_bins))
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
  ROW("threshold_yen:clesperanto", (nuclei), cle::threshold_yen(a, dst..., their_bins))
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
