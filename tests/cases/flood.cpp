#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include <clespan/expr/operators.hpp>
#include <clespan/ops/flood.hpp>

#include "growth.hpp"
#include "row.hpp"

namespace cases {
namespace {

/// Heights that all differ, since scikit-image settles ties by the order of its queue.
constexpr input<float> relief{[](const scene& s) {
  image made = intensity.make(s);
  std::vector<std::size_t> order(made.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(made.pixels[i], i); });
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    made.pixels[order[rank]] = static_cast<double>(rank);
  return made;
}};
constexpr input<std::uint8_t> walls{[](const scene& s) {
  return each_pixel(mask.make(s), [](double value) { return 1 - value; });
}};

constexpr double any_fall = 1e-30;

image negated(const image& a) { return each_pixel(a, std::negate<>()); }

/// Pixels leave the queue lowest first.
image flooded(const image& heights, image ids, const image& room, bool diagonal) {
  ids = within(ids, room);
  std::set<std::pair<double, point>> queue;
  for (const point& p : ids.points()) {
    if (ids[p] != 0) queue.emplace(heights[p], p);
  }
  const offsets steps = touching(ids, diagonal);
  while (!queue.empty()) {
    const point p = queue.extract(queue.begin()).value().second;
    for (const point& step : steps) {
      const point q = plus(p, step);
      if (!ids.contains(q) || room[q] == 0 || ids[q] != 0) continue;
      ids[q] = ids[p];
      queue.emplace(heights[q], q);
    }
  }
  return ids;
}

/// Dilates and cuts until nothing changes.
image rebuilt(image seed, const image& roof, bool diagonal) {
  for (numbers before; before != seed.pixels;) {
    before = seed.pixels;
    seed = each_pixel(filtered(seed, touching(seed, diagonal), greatest), roof,
                      [](double value, double top) { return std::min(value, top); });
  }
  return seed;
}

/// Searches from each pixel for a higher one, without a fall of `h`.
image summits(const image& a, double h, bool diagonal) {
  const offsets steps = touching(a, diagonal);
  return generate(a.extents, [&](const point& start) {
    std::set<point> seen{start};
    for (std::vector<point> open{start}; !open.empty();) {
      const point p = open.back();
      open.pop_back();
      for (const point& step : steps) {
        const point q = plus(p, step);
        if (!a.contains(q) || a[start] - a[q] >= h || !seen.insert(q).second) continue;
        if (a[q] > a[start]) return false;
        open.push_back(q);
      }
    }
    return seen.size() < a.size();
  });
}

image filled(const image& a, bool diagonal) {
  const image gaps = each_pixel(a, std::logical_not<>());
  const image rim =
      filtered(image(a.extents, 0.0), touching(a, false), greatest, {edge::constant, 1});
  return each_pixel(rebuilt(within(rim, gaps), gaps, diagonal), std::logical_not<>());
}

row marks_extrema(row added) {
  return added.returns<std::uint8_t>().whole_image().holds(flat_gives_zero | ignores_offset |
                                                           commutes);
}

FAMILY(flood) {
  ROW("watershed", (relief, spots), cle::watershed(a, b, dst...))
      .REFERENCE(flooded(a, b, image(a.extents, 1.0), false))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("skimage.segmentation.watershed(a, b)");
  ROW("watershed:mask", (relief, spots, cells),
      cle::watershed(a, b, dst..., {.mask = c, .connectivity = cle::connectivity::box}))
      .REFERENCE(flooded(a, b, c, true))
      .whole_image()
      .python("skimage.segmentation.watershed(a, b, connectivity=3, mask=c != 0)");
  ROW("reconstruction", (intensity), cle::reconstruction(a - 32, a, dst...))
      .REFERENCE(rebuilt(each_pixel(a, [](double value) { return value - 32; }), a, true))
      .tolerance(1e-7)
      .truncates()
      .whole_image()
      .holds(follows_offset | commutes)
      .python("skimage.morphology.reconstruction(a - 32, a)");
  ROW("reconstruction:erosion", (intensity.within(40, 100), intensity.within(0, 40)),
      cle::reconstruction(a, b, dst...,
                          {cle::reconstruction_method::erosion, cle::connectivity::sphere}))
      .REFERENCE(negated(rebuilt(negated(a), negated(b), false)))
      .selects()
      .whole_image()
      .python("skimage.morphology.reconstruction(a, b, 'erosion', skimage.morphology.ball(1))");
  marks_extrema(ROW("h_maxima", (intensity), cle::h_maxima(a, dst..., 12)))
      .REFERENCE(summits(a, 12, true))
      .python("skimage.morphology.h_maxima(a, 12)");
  marks_extrema(
      ROW("h_minima", (intensity), cle::h_minima(a, dst..., 20.5, cle::connectivity::sphere)))
      .REFERENCE(summits(negated(a), 20.5, false))
      .python("skimage.morphology.h_minima(a, 20.5, skimage.morphology.ball(1))");
  marks_extrema(ROW("local_maxima", (intensity), cle::local_maxima(a, dst...)))
      .REFERENCE(summits(a, any_fall, true))
      .python("skimage.morphology.local_maxima(a)");
  marks_extrema(
      ROW("local_minima", (intensity), cle::local_minima(a, dst..., cle::connectivity::sphere)))
      .REFERENCE(summits(negated(a), any_fall, false))
      .python("skimage.morphology.local_minima(a, connectivity=1)");
  ROW("binary_fill_holes", (mask), cle::binary_fill_holes(a, dst...))
      .REFERENCE(filled(a, false))
      .returns<std::uint8_t>()
      .whole_image()
      .holds(commutes)
      .python("ndimage.binary_fill_holes(a)");
  ROW("binary_fill_holes:box", (walls), cle::binary_fill_holes(a, dst..., cle::connectivity::box))
      .REFERENCE(filled(a, true))
      .whole_image()
      .python("ndimage.binary_fill_holes(a, np.ones((3, 3, 3)))");
}

}  // namespace
}  // namespace cases
