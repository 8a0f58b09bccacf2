#include "cases/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "cases/neighborhood.hpp"

namespace cases {
namespace {

/// For each pixel, the nearest of some random centres, and the distance to it in object radii.
struct territories {
  image owner;
  image distance;
};

territories divide(const scene& s, unsigned seed) {
  constexpr double furthest = 1.6;
  const double radius = s.is_benchmark ? 4.5 : s.rank == 3 ? 2.6 : 3;
  const std::ptrdiff_t room =
      s.is_benchmark ? (s.rank == 3 ? 4200 : 1200) : (s.rank == 3 ? 170 : 75);
  territories map{{s.extents, 0.0}, {s.extents, furthest}};
  const std::ptrdiff_t count = std::max<std::ptrdiff_t>(std::ssize(map.owner.pixels) / room, 3);
  const image draws = noise({1, count, 4}, 100 + seed);
  const auto reach = static_cast<std::ptrdiff_t>(1.3 * furthest * radius);
  const offsets around = box(map.owner, {reach, reach, reach});
  for (std::ptrdiff_t id = 0; id < count; ++id) {
    point centre{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double share = draws[{0, id, static_cast<std::ptrdiff_t>(axis)}];
      centre[axis] = static_cast<std::ptrdiff_t>(share * static_cast<double>(s.extents[axis]));
    }
    const double own_radius = radius * (0.6 + (0.7 * draws[{0, id, 3}]));
    for (const point& step : around) {
      const point p = plus(centre, step);
      const double distance = std::hypot(step[0], step[1], step[2]) / own_radius;
      if (!map.owner.contains(p) || distance >= map.distance[p]) continue;
      map.distance[p] = distance;
      map.owner[p] = static_cast<double>(id + 1);
    }
  }
  return map;
}

/// The middle pixel of each object, in row-major order.
std::vector<point> middles(const image& objects) {
  std::vector<std::vector<std::size_t>> members(static_cast<std::size_t>(greatest(objects.pixels)));
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (const auto id = static_cast<std::size_t>(objects.pixels[i])) members[id - 1].push_back(i);
  }
  std::vector<point> found;
  found.reserve(members.size());
  for (const auto& pixels : members) found.push_back(objects.point_at(pixels[pixels.size() / 2]));
  return found;
}

image glow(const scene& s, unsigned seed) {
  return each_pixel(
      divide(s, seed).distance, noise(s.extents, s.seed),
      [](double far, double dither) { return (0.85 / (1 + std::pow(far, 8))) + (0.15 * dither); });
}

}  // namespace

image noise(const point& extents, unsigned seed) {
  // The standard fixes this engine's output, but not that of its distributions.
  std::mt19937 engine(seed);
  image made(extents, 0.0);
  for (double& value : made.pixels) value = std::ldexp(static_cast<double>(engine()), -32);
  return made;
}

image make::texture(const scene& s) {
  if (s.is_benchmark) return glow(s, s.seed);
  if (s.photograph == nullptr) return noise(s.extents, s.seed);
  const double low = least(s.photograph->pixels);
  const double high = greatest(s.photograph->pixels);
  return each_pixel(flipped(*s.photograph, {false, s.seed == 1, s.seed == 2}),
                    [&](double value) { return (value - low) / (high - low); });
}

image make::nuclei(const scene& s) { return s.photograph != nullptr ? texture(s) : glow(s, 0); }

image make::mask(const scene& s) {
  if (s.photograph != nullptr) {
    const image picture = texture(s);
    return each_pixel(picture, [level = mean(picture.pixels)](double v) { return v > level; });
  }
  const double specks = s.is_benchmark ? 0 : 0.03;
  return each_pixel(divide(s, s.seed).distance, noise(s.extents, 50 + s.seed),
                    [&](double far, double chance) { return (far < 1) != (chance < specks); });
}

image make::labels(const scene& s) {
  const territories map = divide(s, 0);
  const image cores =
      each_pixel(map.owner, map.distance, [](double id, double far) { return far < 1 ? id : 0; });
  const offsets around = box(cores, {1, 1, 1});
  const image apart = generate(s.extents, [&](const point& p) {
    return cores[p] != 0 && std::ranges::none_of(around, [&](const point& step) {
             return cores.nearest(plus(p, step)) > cores[p];
           });
  });
  return components(apart, around);
}

image make::cells(const scene& s) { return renumbered(divide(s, 0).owner); }
image make::other_cells(const scene& s) { return renumbered(divide(s, 1).owner); }

image make::spots(const scene& s) {
  image made(s.extents, 0.0);
  double id = 0;
  for (const point& p : middles(cells(s))) made[p] = ++id;
  return made;
}

image make::points(const scene& s) {
  const std::vector<point> all = middles(cells(s));
  return generate({1, std::ssize(all), static_cast<std::ptrdiff_t>(s.rank)}, [&](const point& p) {
    const point& row = all[static_cast<std::size_t>(p[1])];
    return static_cast<double>(row[static_cast<std::size_t>(p[2]) + 3 - s.rank]);
  });
}

image make::values(const scene& s) {
  const auto ids = static_cast<std::ptrdiff_t>(greatest(cells(s).pixels)) + 1;
  return each_pixel(noise({1, 1, ids}, 7), [](double v) { return std::floor(1 + (7 * v)); });
}

image make::kernel(const scene& s) {
  const image weights = noise({s.rank == 3 ? 3 : 1, 3, 5}, 8);
  return each_pixel(weights, [total = sum(weights.pixels)](double v) { return v / total; });
}

image make::footprint(const scene& s) {
  image made = each_pixel(noise({s.rank == 3 ? 3 : 1, 3, 5}, 9), [](double v) { return v < 0.5; });
  made.pixels[made.size() / 2] = 1;
  return made;
}

}  // namespace cases
