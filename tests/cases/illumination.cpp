// Backgrounds, contrast and colours.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>

#include <clespan/ops/filter.hpp>
#include <clespan/ops/pointwise.hpp>

#include "neighborhood.hpp"
#include "regions.hpp"
#include "row.hpp"

namespace cases {
namespace {

/// Red, green and blue planes.
constexpr input<any, 3> colors{
    [](const scene& s) { return noise({3, s.extents[1], s.extents[2]}, 3); }, role::intensity, 1,
    100};

image rolled(const image& a, double radius, const place& steps) {
  const auto reach = static_cast<std::ptrdiff_t>(radius / std::ranges::min(steps));
  const offsets around = box(a, {reach, reach, reach});
  return generate(a.extents, [&](const point& p) {
    numbers tops;  // NaN outside the ball
    for (const point& step : around) {
      if (!a.contains(plus(p, step))) continue;
      const double aside = distance_between(place_of(step), {}, steps);
      tops.push_back(a[plus(p, step)] + radius - std::sqrt((radius * radius) - (aside * aside)));
    }
    return least(tops);
  });
}

image mean_of_planes(const image& a) {
  image total({1, a.extents[1], a.extents[2]}, 0.0);
  for (const point& p : a.points())
    total[{0, p[1], p[2]}] += a[p] / static_cast<double>(a.extents[0]);
  return total;
}

image stretched(const image& a, double low, double high) {
  const double from = least(a.pixels);
  const double span = greatest(a.pixels) - from;
  return each_pixel(a, [=](double value) { return low + ((value - from) * (high - low) / span); });
}

/// Without a limit on the contrast: each pixel's rank in the tiles around it, blended.
image equalized(const image& a, point side) {
  side[0] = std::min(side[0], a.extents[0]);
  const image bins = each_pixel(stretched(a, 0, 16383),
                                [](double level) { return std::floor(std::rint(level) / 65); });
  const offsets cells = image(side, 0.0).points();
  const image blended = generate(a.extents, [&](const point& p) {
    double total = 0;
    for (const point& corner : image({2, 2, 2}, 0.0).points()) {
      double weight = 1;
      point origin{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto [tile, rest] = std::div(p[axis] + (side[axis] / 2), side[axis]);
        const double part = static_cast<double>(rest) / static_cast<double>(side[axis]);
        weight *= corner[axis] == 1 ? part : 1 - part;
        origin[axis] = side[axis] * std::clamp<std::ptrdiff_t>(tile - 1 + corner[axis], 0,
                                                               (a.extents[axis] - 1) / side[axis]);
      }
      total += weight * static_cast<double>(std::ranges::count_if(cells, [&](const point& cell) {
                 return pixel_at(bins, plus(origin, cell), {edge::mirror}) <= bins[p];
               }));
    }
    return total;
  });
  return stretched(blended, least(a.pixels), greatest(a.pixels));
}

double share_up_to(const image& a, double value) {
  return mean(each_pixel(a, [=](double other) { return other <= value; }).pixels);
}

image matched(const image& a, const image& model) {
  std::map<double, double> by_share;
  for (const double value : model.pixels) by_share[share_up_to(model, value)] = value;
  return each_pixel(a, [&](double value) {
    const double share = share_up_to(a, value);
    const auto high = by_share.lower_bound(share);
    if (high == by_share.begin()) return high->second;
    const auto low = std::prev(high);
    return std::lerp(low->second, high->second, (share - low->first) / (high->first - low->first));
  });
}

/// Solves for the amounts by Cramer's rule.
image stains_in(const image& a, double white) {
  const auto determinant = [](const cle::stain_colors& m) {
    double total = 0;
    for (std::size_t k = 0; k < 3; ++k)
      total += m[0][k] *
               ((m[1][(k + 1) % 3] * m[2][(k + 2) % 3]) - (m[1][(k + 2) % 3] * m[2][(k + 1) % 3]));
    return total;
  };
  return generate(a.extents, [&](const point& p) {
    const auto absorbed = [&](std::ptrdiff_t color) {
      return std::log10(a[{color, p[1], p[2]}] / white) / -6;
    };
    cle::stain_colors replaced = cle::hed_stains;
    replaced.at(static_cast<std::size_t>(p[0])) = {absorbed(0), absorbed(1), absorbed(2)};
    return std::max(determinant(replaced) / determinant(cle::hed_stains), 0.0);
  });
}

FAMILY(illumination) {
  ROW("rolling_ball", (intensity), cle::rolling_ball(a, dst..., 5))
      .REFERENCE(rolled(a, 5, unit_spacing))
      .tolerance(1e-6)
      .returns<float>()
      .holds(keeps_flat | follows_offset | commutes)
      .stays_within(5)
      .python("skimage.restoration.rolling_ball(a, radius=5)");
  ROW("rolling_ball:spacing", (intensity.within(0, 9)),
      cle::rolling_ball(a, dst..., 4.1, {zyx.spacing(2, 0.5, 0.75)}))
      .REFERENCE(rolled(a, 4.1, {2, 0.5, 0.75}))
      .tolerance(1e-5)
      .holds(commutes)
      .python("skimage.restoration.rolling_ball(a, kernel=ball_heights(4.1, zyx(2, 0.5, 0.75)))");
  ROW_3D("estimate_flat_field", (positive), cle::estimate_flat_field(cle::as_frames(a), 2))
      .REFERENCE(gaussian(mean_of_planes(a), {0, 2, 2}))
      .tolerance(1e-6)
      .whole_image()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("ndimage.gaussian_filter(a.mean(axis=0, dtype=float), 2, mode='nearest')");
  ROW("correct_flat_field", (positive, intensity.within(20, 100)),
      cle::correct_flat_field(a, b, dst..., {.offset = 4}))
      .REFERENCE(each_pixel(a, b,
                            [level = mean(b.pixels) - 4](double value, double lit) {
                              return (value - 4) * level / (lit - 4);
                            }))
      .tolerance(1e-6)
      .returns<float>()
      .whole_image()
      .holds(commutes)
      .python("(a - 4) * np.mean(b - 4, dtype=float) / (b - 4)");
  ROW("equalize_adapthist", (nuclei.as<std::uint16_t>()),
      cle::equalize_adapthist(a, dst..., zyx(4, 6, 8), {.clip_limit = 0}))
      .REFERENCE(equalized(a, {4, 6, 8}))
      .tolerance(3e-4)
      .returns<float>()
      .whole_image()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("a.min() + np.ptp(a) * skimage.exposure.equalize_adapthist(a, zyx(4, 6, 8), 0)");
  ROW("match_histograms", (intensity, nuclei), cle::match_histograms(a, b, dst...))
      .REFERENCE(matched(a, b))
      .tolerance(1e-6)
      .returns<float>()
      .whole_image()
      .holds(keeps_flat | follows_offset | follows_scale | commutes)
      .python("skimage.exposure.match_histograms(a, b)");
  ROW("match_histograms:floats", (intensity.as<float>(), nuclei.as<std::uint8_t>()),
      cle::match_histograms(a, b, dst...))
      .REFERENCE(matched(a, b))
      .tolerance(1e-6)
      .whole_image()
      .python("skimage.exposure.match_histograms(a, b)");
  ROW_2D("rgb2gray", (colors), cle::rgb2gray(a, dst...))
      .REFERENCE(generate({1, a.extents[1], a.extents[2]},
                          [&](const point& p) {
                            return (0.2125 * a[p]) + (0.7154 * a[{1, p[1], p[2]}]) +
                                   (0.0721 * a[{2, p[1], p[2]}]);
                          }))
      .tolerance(1e-6)
      .returns<float>()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("skimage.color.rgb2gray(a, channel_axis=0)");
  ROW_2D("separate_stains", (colors),
         cle::separate_stains(a, dst..., cle::hed_stains, {.white = 100}))
      .REFERENCE(stains_in(a, 100))
      .tolerance(2e-6)
      .returns<float>()
      .python("skimage.color.rgb2hed(a / 100, channel_axis=0)");
}

}  // namespace
}  // namespace cases
