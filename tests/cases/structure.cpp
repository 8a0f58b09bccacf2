#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include <clespan/array/transfer.hpp>
#include <clespan/ops/structure.hpp>

#include "neighborhood.hpp"
#include "regions.hpp"
#include "row.hpp"

namespace cases {
namespace {

bool is_set(const image& a, const point& p) { return a.contains(p) && a[p] != 0; }

/// Zhang and Suen's rule, turned round for the neighbourhoods in which scikit-image departs from
/// it.
bool is_peeled(const image& a, const point& p, std::size_t pass) {
  static const std::array<std::set<int>, 2> departures{
      {{10, 11, 24, 40, 48, 56, 96, 129, 130, 134, 160, 161, 192, 194, 198, 224},
       {3, 6, 12, 14, 26, 40, 48, 104, 108, 129, 130, 131, 160, 176}}};
  constexpr std::array<std::ptrdiff_t, 8> clockwise{-1, -1, -1, 0, 1, 1, 1, 0};
  const auto at = [&](std::size_t k) {
    return is_set(a, plus(p, {0, clockwise.at(k % 8), clockwise.at((k + 2) % 8)}));
  };
  int code = 0;
  int count = 0;
  int arcs = 0;
  for (std::size_t k = 0; k < 8; ++k) {
    code += at(k) << k;
    count += at(k);
    arcs += !at(k) && at(k + 1);
  }
  const std::size_t turn = 4 * pass;
  const bool is_covered = at(3 + turn) && at(5 + turn) && (at(1 + turn) || at(7 + turn));
  return (count >= 2 && count <= 6 && arcs == 1 && !is_covered) !=
         departures.at(pass).contains(code);
}

image thinned(image a) {
  for (numbers before; before != a.pixels;) {
    before = a.pixels;
    for (std::size_t pass = 0; pass < 2; ++pass) {
      a = generate(a.extents, [&](const point& p) { return a[p] != 0 && !is_peeled(a, p, pass); });
    }
  }
  return a;
}

double count_of_objects(const image& a) {
  return greatest(components(a, box(a, {1, 1, 1})).pixels);
}

/// By trying every pair of pixels.
image thickness(const image& a, const place& spacing) {
  const std::vector<point> all = a.points();
  image result(a.extents, 0.0);
  for (const point& centre : all) {
    if (a[centre] == 0) continue;
    const auto distance = [&](const point& p) {
      return distance_between(place_of(p), place_of(centre), spacing);
    };
    double radius = infinity;
    for (const point& p : all) {
      if (a[p] == 0) radius = std::min(radius, distance(p));
    }
    for (const point& p : all) {
      if (a[p] != 0 && distance(p) < radius - 1e-9) result[p] = std::max(result[p], 2 * radius);
    }
  }
  return result;
}

/// Straight lines that do not touch: along x in every other row, with gaps.
constexpr input<std::uint8_t> dashes{[](const scene& s) {
  const image gaps = noise(s.extents, s.seed);
  return generate(s.extents,
                  [&](const point& p) { return p[0] % 4 == 0 && p[1] % 4 == 1 && gaps[p] > 0.15; });
}};

numbers lengths_of_dashes(const image& a, double step) {
  numbers lengths;
  for (const point& p : a.points()) {
    if (a[p] == 0) continue;
    if (is_set(a, minus(p, {0, 0, 1}))) {
      lengths.back() += step;
    } else {
      lengths.push_back(0);
    }
  }
  return lengths;
}

/// The number of the vertices that lie on edges between pixels, and the sums of their coordinates.
numbers vertex_sums(const cle::mesh& surface) {
  const auto vertices = cle::pull(surface.vertices);
  numbers sums(4);
  for (std::size_t row = 0; row < vertices.extent(0); ++row) {
    const place at{vertices(row, 0), vertices(row, 1), vertices(row, 2)};
    if (std::ranges::count_if(at, [](double v) { return v != std::floor(v); }) > 1) continue;
    ++sums[0];
    for (std::size_t axis = 0; axis < 3; ++axis) sums[axis + 1] += at[axis];
  }
  return sums;
}

numbers crossing_sums(const image& a, double level) {
  numbers sums(4);
  for (const point& p : a.points()) {
    for (const point& step : {point{1, 0, 0}, point{0, 1, 0}, point{0, 0, 1}}) {
      const point q = plus(p, step);
      if (!a.contains(q) || (a[p] > level) == (a[q] > level)) continue;
      ++sums[0];
      for (std::size_t axis = 0; axis < 3; ++axis) {
        sums[axis + 1] +=
            place_of(p)[axis] + (place_of(step)[axis] * (level - a[p]) / (a[q] - a[p]));
      }
    }
  }
  return sums;
}

FAMILY(structure) {
  ROW_2D("skeletonize", (mask), cle::skeletonize(a, dst...))
      .REFERENCE(thinned(a))
      .returns<std::uint8_t>()
      .whole_image()
      .python("skimage.morphology.skeletonize(a)");
  ROW("skeletonize:objects", (mask),
      static_cast<double>(cle::skeleton_statistics(cle::skeletonize(a)).rows()))
      .REFERENCE(count_of_objects(a))
      .whole_image()
      .holds(commutes)
      .python("skimage.measure.label(a).max()");
  ROW("skeleton_branches", (dashes),
      cle::skeleton_branches(a, {.spacing = zyx.spacing(3, 2, 0.5)}).numbers("length"))
      .REFERENCE(lengths_of_dashes(a, 0.5))
      .whole_image()
      .python("(np.bincount(skimage.measure.label(a).ravel())[1:] - 1) * 0.5");
  ROW("skeleton_statistics", (dashes), cle::skeleton_statistics(a).numbers("length"))
      .REFERENCE(lengths_of_dashes(a, 1))
      .whole_image()
      .python("np.bincount(skimage.measure.label(a).ravel())[1:] - 1");
  ROW("local_thickness", (mask),
      cle::local_thickness(a, dst..., {.spacing = zyx.spacing(1.5, 0.5, 1)}))
      .REFERENCE(thickness(a, {1.5, 0.5, 1}))
      .tolerance(3e-7)
      .returns<float>()
      .whole_image()
      .holds(commutes)
      .python("thickness(a, (1.5, 0.5, 1))");
  ROW_3D("marching_cubes", (intensity), vertex_sums(cle::marching_cubes(a, 40.5)))
      .REFERENCE(crossing_sums(a, 40.5))
      .tolerance(1e-6)
      .whole_image()
      .python("vertex_sums(skimage.measure.marching_cubes(a, 40.5)[0])");
}

}  // namespace
}  // namespace cases
