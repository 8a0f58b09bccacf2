#pragma once

// References that list each object's pixels. The ids run from 1 to n.

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "image.hpp"

namespace cases {

/// (z, y, x).
using place = std::array<double, 3>;
using region = std::vector<point>;

inline constexpr place unit_spacing{1, 1, 1};

/// By id, with the background first.
inline std::vector<region> regions_of(const image& ids) {
  std::vector<region> all(static_cast<std::size_t>(greatest(ids.pixels)) + 1);
  for (const point& p : ids.points()) all[static_cast<std::size_t>(ids[p])].push_back(p);
  return all;
}

inline place place_of(const point& p) {
  return {static_cast<double>(p[0]), static_cast<double>(p[1]), static_cast<double>(p[2])};
}

inline place centroid_of(const region& pixels) {
  place total{};
  for (const point& p : pixels) {
    for (std::size_t axis = 0; axis < 3; ++axis) total[axis] += place_of(p)[axis];
  }
  for (double& coordinate : total) coordinate /= static_cast<double>(pixels.size());
  return total;
}

inline double distance_between(const place& p, const place& q, const place& spacing) {
  return std::hypot((p[0] - q[0]) * spacing[0], (p[1] - q[1]) * spacing[1],
                    (p[2] - q[2]) * spacing[2]);
}

/// Each object's entry, and 0 on the background.
inline image painted_by_id(const image& ids, const numbers& by_id) {
  return each_pixel(
      ids, [&](double id) { return id == 0 ? 0 : by_id.at(static_cast<std::size_t>(id)); });
}

}  // namespace cases
