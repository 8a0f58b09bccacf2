#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <clespan/ops/distance.hpp>

#include "row.hpp"

namespace cases {
namespace {

struct nearest_features {
  image distances;
  image positions;  // of the first among equals
};

/// By trying every pair of pixels. The features are the zeros, or else all other pixels.
nearest_features search(const image& a, bool zeros, const std::array<double, 3>& spacing) {
  std::vector<point> features = a.points();
  std::erase_if(features, [&](const point& p) { return (a[p] == 0) != zeros; });
  nearest_features found{{a.extents, infinity}, {a.extents, -1.0}};
  for (const point& p : a.points()) {
    double shortest = infinity;
    for (const point& q : features) {
      const auto along = [&](std::size_t axis) {
        return static_cast<double>(p[axis] - q[axis]) * spacing[axis];
      };
      const double distance = std::hypot(along(0), along(1), along(2));
      if (distance >= shortest * (1 - 1e-12)) continue;
      found.distances[p] = shortest = distance;
      found.positions[p] = static_cast<double>(a.index_of(q));
    }
  }
  return found;
}

image expanded(const image& a, double limit, const std::array<double, 3>& spacing) {
  const nearest_features found = search(a, false, spacing);
  return each_pixel(found.distances, found.positions, [&](double distance, double position) {
    return distance <= limit + 1e-9 ? a.pixels.at(static_cast<std::size_t>(position)) : 0;
  });
}

image steps_to_zero(const image& a, bool taxicab) {
  std::vector<point> zeros = a.points();
  std::erase_if(zeros, [&](const point& p) { return a[p] != 0; });
  return generate(a.extents, [&](const point& p) {
    double fewest = infinity;
    for (const point& q : zeros) {
      point gap = minus(p, q);
      for (std::ptrdiff_t& along : gap) along = std::abs(along);
      fewest = std::min(
          fewest, static_cast<double>(taxicab ? gap[0] + gap[1] + gap[2] : std::ranges::max(gap)));
    }
    return fewest;
  });
}

/// Ones, with one zero in 200 pixels.
constexpr input<std::uint8_t> few_zeros{[](const scene& s) {
  return each_pixel(noise(s.extents, s.seed), [](double v) { return v > 0.005 ? 1 : 0; });
}};

FAMILY(distance) {
  ROW("distance_transform_cdt", (few_zeros), cle::distance_transform_cdt(a, dst...))
      .REFERENCE(steps_to_zero(a, false))
      .returns<std::uint32_t>()
      .whole_image()
      .holds(commutes)
      .python("ndimage.distance_transform_cdt(a)");
  ROW("distance_transform_cdt:taxicab", (few_zeros),
      cle::distance_transform_cdt(a, cle::chamfer_metric::taxicab))
      .REFERENCE(steps_to_zero(a, true))
      .whole_image()
      .python("ndimage.distance_transform_cdt(a, 'taxicab')");
  ROW("distance_transform", (mask),
      cle::distance_transform(a, dst..., {.spacing = zyx.spacing(0.5, 0.26, 0.29)}))
      .REFERENCE(search(a, true, {0.5, 0.26, 0.29}).distances)
      .tolerance(3e-7)
      .returns<float>()
      .whole_image()
      .holds(commutes)
      .python("ndimage.distance_transform_edt(a, (0.5, 0.26, 0.29))");
  ROW("nearest_zero", (mask), cle::nearest_zero(a))
      .REFERENCE(search(a, true, {1, 1, 1}).positions)
      .returns<std::int64_t>()
      .whole_image()
      .python("first_nearest(a == 0, (1, 1, 1))");
  ROW("expand_labels", (labels), cle::expand_labels(a, 2.5, {.spacing = zyx.spacing(2, 1, 0.5)}))
      .REFERENCE(expanded(a, 2.5, {2, 1, 0.5}))
      .returns<any>()
      .python("expanded(a, 2.5, (2, 1, 0.5))");
  // Such a spacing is rounded, and tiles must round it as the whole does.
  ROW("expand_labels:uneven", (spots.as<std::uint8_t>()),
      cle::expand_labels(a, dst..., 4.1, {.spacing = zyx.spacing(3.14159265, 1, 1)}))
      .REFERENCE(expanded(a, 4.1, {3.14159265, 1, 1}))
      .python("expanded(a, 4.1, (3.14159265, 1, 1))");
  ROW("expand_labels:everywhere", (labels), cle::expand_labels(a, infinity))
      .REFERENCE(expanded(a, infinity, {1, 1, 1}))
      .whole_image()
      .python("expanded(a, np.inf, (1, 1, 1))");
}

}  // namespace
}  // namespace cases
