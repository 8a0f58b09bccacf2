#include "cases/neighborhood.hpp"

#include <cmath>
#include <numeric>

namespace cases {

offsets box(const image& a, point radius) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (a.extents[axis] == 1) radius[axis] = 0;
  }
  offsets all = image(plus(plus(radius, radius), {1, 1, 1}), 0.0).points();
  for (point& p : all) p = minus(p, radius);
  return all;
}

offsets ball(const image& a, const point& radius) {
  offsets all = box(a, radius);
  std::erase_if(all, [&](const point& p) {
    double distance = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (p[axis] == 0) continue;
      distance += std::pow(static_cast<double>(p[axis]) / static_cast<double>(radius[axis]), 2);
    }
    return distance > 1 + 1e-12;
  });
  return all;
}

double pixel_at(const image& a, point p, const edge& beyond) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::ptrdiff_t n = a.extents[axis];
    std::ptrdiff_t& i = p[axis];
    if (n == 1) i = 0;
    // One reflection or period at a time.
    while (i < 0 || i >= n) {
      if (beyond.mode == edge::constant) return beyond.value;
      if (beyond.mode == edge::nearest) i = i < 0 ? 0 : n - 1;
      if (beyond.mode == edge::wrap) i += i < 0 ? n : -n;
      if (beyond.mode == edge::reflect) i = i < 0 ? -1 - i : (2 * n) - 1 - i;
      if (beyond.mode == edge::mirror) i = i < 0 ? -i : (2 * n) - 2 - i;
    }
  }
  return a[p];
}

image filtered(const image& a, const offsets& around,
               const std::function<double(const numbers&)>& reduce, const edge& beyond) {
  numbers seen(around.size());
  return generate(a.extents, [&](const point& p) {
    for (std::size_t k = 0; k < seen.size(); ++k) seen[k] = pixel_at(a, plus(p, around[k]), beyond);
    return reduce(seen);
  });
}

image correlated(const image& a, const image& weights, const edge& beyond) {
  const point centre{weights.extents[0] / 2, weights.extents[1] / 2, weights.extents[2] / 2};
  offsets around = weights.points();
  for (point& p : around) p = minus(p, centre);
  const auto weighted = [&](const numbers& seen) {
    return std::inner_product(seen.begin(), seen.end(), weights.pixels.begin(), 0.0);
  };
  return filtered(a, around, weighted, beyond);
}

image gaussian(image a, const std::array<double, 3>& sigma, const edge& beyond) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto radius = static_cast<std::ptrdiff_t>(4 * sigma[axis]);
    if (radius == 0) continue;
    point extents{1, 1, 1};
    extents[axis] = (2 * radius) + 1;
    image weights = generate(extents, [&](const point& p) {
      return std::exp(-0.5 * std::pow(static_cast<double>(p[axis] - radius) / sigma[axis], 2));
    });
    const double total = sum(weights.pixels);
    for (double& weight : weights.pixels) weight /= total;
    a = correlated(a, weights, beyond);
  }
  return a;
}

image components(const image& mask, const offsets& steps) {
  image ids(mask.extents, 0.0);
  double count = 0;
  for (std::size_t seed = 0; seed < mask.size(); ++seed) {
    if (mask.pixels[seed] == 0 || ids.pixels[seed] != 0) continue;
    ids.pixels[seed] = ++count;
    for (std::vector<point> open{mask.point_at(seed)}; !open.empty();) {
      const point p = open.back();
      open.pop_back();
      for (const point& step : steps) {
        const point q = plus(p, step);
        if (!mask.contains(q) || mask[q] == 0 || ids[q] != 0) continue;
        ids[q] = count;
        open.push_back(q);
      }
    }
  }
  return ids;
}

}  // namespace cases
