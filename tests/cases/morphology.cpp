#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#include <clespan/ops/morphology.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

constexpr auto sphere = cle::connectivity::sphere;
constexpr unsigned selections = keeps_flat | follows_offset | follows_scale | commutes;
constexpr unsigned hats = flat_gives_zero | ignores_offset | follows_scale | commutes;

image eroded(const image& a, const offsets& around, const edge& beyond = {}) {
  return filtered(a, around, least, beyond);
}
image dilated(const image& a, const offsets& around) { return filtered(a, around, greatest); }

offsets mirrored(offsets around) {
  for (point& p : around) p = minus({}, p);
  return around;
}

image opened(const image& a, const offsets& around) {
  return dilated(eroded(a, around), mirrored(around));
}
image closed(const image& a, const offsets& around) {
  return eroded(dilated(a, around), mirrored(around));
}

offsets under(const image& shape) {
  offsets chosen;
  for (const point& p : shape.points()) {
    if (shape[p] != 0)
      chosen.push_back(
          minus(p, {shape.extents[0] / 2, shape.extents[1] / 2, shape.extents[2] / 2}));
  }
  return chosen;
}

/// 1 where some line of the square, or plane of the cube, holds only `wanted`.
image has_plane_of(const image& a, double wanted) {
  const offsets around = box(a, {1, 1, 1});
  const auto rule = [&](const numbers& seen) {
    for (const point& normal : around) {
      const auto axes = std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2]);
      bool whole = axes == 1 || axes == 2;
      for (std::size_t i = 0; i < around.size(); ++i) {
        const bool is_on = std::inner_product(normal.begin(), normal.end(), around[i].begin(),
                                              std::ptrdiff_t{0}) == 0;
        whole = whole && (!is_on || seen[i] == wanted);
      }
      if (whole) return 1.0;
    }
    return 0.0;
  };
  return filtered(a, around, rule, {edge::constant});
}

/// The pixels that are 0, or else the others, take the extreme of their positive neighbours.
image spread(const image& a, const offsets& around, bool into_zeros,
             double (*extreme)(const numbers&)) {
  return filtered(a, around, [&](numbers seen) {
    const double centre = seen[seen.size() / 2];
    std::erase_if(seen, [&](double value) { return value <= 0 || (centre == 0) != into_zeros; });
    seen.push_back(centre);
    return extreme(seen);
  });
}

/// Floods each set of equal neighbours, and marks the middle of those that nothing outdoes.
image peaks(const image& a, const point& radius, double (*extreme)(const numbers&)) {
  const image best = filtered(a, box(a, radius), extreme);
  const offsets steps = box(a, {radius[0] > 0, radius[1] > 0, radius[2] > 0});
  image marks(a.extents, 0.0);
  image seen(a.extents, 0.0);
  for (const point& seed : a.points()) {
    if (seen[seed] != 0 || a[seed] != best[seed]) continue;
    seen[seed] = 1;
    std::vector<point> plateau{seed};
    for (std::size_t next = 0; next < plateau.size(); ++next) {
      for (const point& step : steps) {
        const point q = plus(plateau[next], step);
        if (!a.contains(q) || seen[q] != 0 || a[q] != a[seed]) continue;
        seen[q] = 1;
        plateau.push_back(q);
      }
    }
    if (std::ranges::any_of(plateau, [&](const point& p) { return a[p] != best[p]; })) continue;
    point middle{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax(plateau, {}, [&](const point& p) { return p.at(axis); });
      middle.at(axis) = (low.at(axis) + high.at(axis)) / 2;
    }
    marks[std::ranges::min(plateau, {}, [&](const point& p) {
      const point d = minus(p, middle);
      return std::vector{std::abs(d[0]), d[0], std::abs(d[1]), d[1], std::abs(d[2]), d[2]};
    })] = 1;
  }
  return marks;
}

void add_grayscale_rows() {
  ROW("grayscale_erode", (intensity), cle::grayscale_erode(a, dst..., zyx(1, 2, 2)))
      .REFERENCE(eroded(a, box(a, {1, 2, 2})))
      .selects()
      .holds(selections)
      .python("cle.grayscale_erode(a, **xyz('radius', 1, 2, 2))");
  ROW("grayscale_dilate", (intensity), cle::grayscale_dilate(a, dst..., zyx(1, 2, 2), sphere))
      .REFERENCE(dilated(a, ball(a, {1, 2, 2})))
      .selects()
      .holds(selections)
      .python("cle.grayscale_dilate(a, **xyz('radius', 1, 2, 2), connectivity='sphere')");
  ROW("grayscale_opening", (intensity), cle::grayscale_opening(a, dst..., zyx(1, 2, 2)))
      .REFERENCE(opened(a, box(a, {1, 2, 2})))
      .selects()
      .holds(selections)
      .python("cle.grayscale_opening(a, **xyz('radius', 1, 2, 2))");
  ROW("grayscale_closing", (intensity), cle::grayscale_closing(a, dst..., zyx(1, 2, 2), sphere))
      .REFERENCE(closed(a, ball(a, {1, 2, 2})))
      .selects()
      .holds(selections)
      .python("cle.grayscale_closing(a, **xyz('radius', 1, 2, 2), connectivity='sphere')");
  ROW("top_hat", (intensity), cle::top_hat(a, dst..., zyx(1, 2, 2)))
      .REFERENCE(each_pixel(a, opened(a, box(a, {1, 2, 2})), std::minus()))
      .tolerance(1e-6)
      .returns<float>()
      .holds(hats)
      .stays_within(4)
      .python("cle.top_hat(a, **xyz('radius', 1, 2, 2))");
  ROW("bottom_hat", (intensity), cle::bottom_hat(a, dst..., zyx(1, 2, 2), sphere))
      .REFERENCE(each_pixel(closed(a, ball(a, {1, 2, 2})), a, std::minus()))
      .tolerance(1e-6)
      .holds(hats)
      .stays_within(4)
      .python("cle.bottom_hat(a, **xyz('radius', 1, 2, 2), connectivity='sphere')");
}

void add_binary_rows() {
  ROW("binary_erode", (mask), cle::binary_erode(a, dst..., zyx(0, 1, 1)))
      .REFERENCE(eroded(a, box(a, {0, 1, 1})))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.binary_erode(a, **xyz('radius', 0, 1, 1))");
  ROW("binary_dilate", (mask), cle::binary_dilate(a, dst..., zyx(1, 1, 1), sphere))
      .REFERENCE(dilated(a, ball(a, {1, 1, 1})))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.binary_dilate(a, **xyz('radius', 1, 1, 1), connectivity='sphere')");
  ROW("binary_opening", (mask), cle::binary_opening(a, dst..., zyx(1, 1, 1), sphere))
      .REFERENCE(opened(a, ball(a, {1, 1, 1})))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.binary_opening(a, **xyz('radius', 1, 1, 1), connectivity='sphere')");
  ROW("binary_closing", (mask), cle::binary_closing(a, dst..., zyx(0, 1, 1)))
      .REFERENCE(closed(a, box(a, {0, 1, 1})))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.binary_closing(a, **xyz('radius', 0, 1, 1))");
  ROW("binary_erode:constant", (mask),
      cle::binary_erode(a, dst..., 1, cle::connectivity::box, {cle::border::constant}))
      .REFERENCE(eroded(a, box(a, {1, 1, 1}), {edge::constant}))
      .python("ndimage.binary_erosion(host(a), np.ones((3, 3, 3)))");
  ROW("binary_edge_detection", (mask), cle::binary_edge_detection(a, dst...))
      .REFERENCE(each_pixel(a, eroded(a, ball(a, {1, 1, 1})), std::minus()))
      .returns<std::uint8_t>()
      .holds(commutes)
      .python("cle.binary_edge_detection(a)");
  ROW("binary_supinf", (mask), cle::binary_supinf(a, dst...))
      .REFERENCE(has_plane_of(a, 1))
      .holds(commutes)
      .python("cle.binary_supinf(a)");
  ROW("binary_infsup", (mask), cle::binary_infsup(a, dst...))
      .REFERENCE(each_pixel(has_plane_of(a, 0), [](double v) { return 1 - v; }))
      .holds(commutes)
      .python("cle.binary_infsup(a)");
}

FAMILY(morphology) {
  add_grayscale_rows();
  add_binary_rows();
  ROW("erosion", (intensity, footprint), cle::erosion(a, b, dst...))
      .REFERENCE(eroded(a, under(b)))
      .selects()
      .holds(selections)
      .python("cle.erosion(a, b)");
  ROW("dilation", (intensity, footprint), cle::dilation(a, b, dst...))
      .REFERENCE(dilated(a, under(b)))
      .selects()
      .holds(selections)
      .python("cle.dilation(a, b)");
  ROW("opening", (intensity, footprint), cle::opening(a, b, dst...))
      .REFERENCE(opened(a, under(b)))
      .selects()
      .holds(selections)
      .python("cle.dilation(cle.erosion(a, b), np.flip(host(b)).copy())")
      .differs("Lopsided footprints")
      .timed_against("cle.opening(a, b)");
  ROW("closing", (intensity, footprint), cle::closing(a, b, dst...))
      .REFERENCE(closed(a, under(b)))
      .selects()
      .holds(selections)
      .python("cle.erosion(cle.dilation(a, b), np.flip(host(b)).copy())")
      .differs("Lopsided footprints")
      .timed_against("cle.closing(a, b)");
  ROW("nonzero_minimum", (cells), cle::nonzero_minimum(a, dst...))
      .REFERENCE(spread(a, box(a, {1, 1, 1}), false, least))
      .selects()
      .holds(commutes)
      .python("spread(cle.nonzero_minimum, a, 'box')");
  ROW("nonzero_maximum", (cells), cle::nonzero_maximum(a, dst..., sphere))
      .REFERENCE(spread(a, ball(a, {1, 1, 1}), false, greatest))
      .selects()
      .holds(commutes)
      .python("spread(cle.nonzero_maximum, a, 'sphere')");
  ROW("onlyzero_overwrite_maximum", (cells), cle::onlyzero_overwrite_maximum(a, dst...))
      .REFERENCE(spread(a, box(a, {1, 1, 1}), true, greatest))
      .selects()
      .holds(commutes)
      .python("spread(cle.onlyzero_overwrite_maximum, a, 'box')");
  ROW("detect_maxima", (intensity), cle::detect_maxima(a, dst...))
      .REFERENCE(peaks(a, {1, 1, 1}, greatest))
      .returns<std::uint8_t>()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("middles_of_peaks(a, (1, 1, 1))")
      .differs("Peaks")
      .timed_against("cle.detect_maxima(a)");
  ROW("detect_maxima:coarse", (intensity.within(0, 9).as<std::uint8_t>()),
      cle::detect_maxima(a, dst..., zyx(0, 1, 2)))
      .REFERENCE(peaks(a, {0, 1, 2}, greatest))
      .python("middles_of_peaks(a, (0, 1, 2))")
      .differs("Peaks");
  ROW("detect_minima", (intensity), cle::detect_minima(a, dst...))
      .REFERENCE(peaks(a, {1, 1, 1}, least))
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("middles_of_peaks(-host(a), (1, 1, 1))")
      .differs("Peaks")
      .timed_against("cle.detect_minima(a)");
}

}  // namespace
}  // namespace cases
