#pragma once

// Label growth and erosion by one pass over the whole image for each step.

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "reference.hpp"

namespace reference::growth {

using labels = std::vector<std::uint32_t>;

inline constexpr int unlimited = INT_MAX;

/// Calls `visit` with the position of each neighbour inside the image.
template <class Visit>
void for_neighbours(const grid& space, std::size_t position, bool diagonal, const Visit& visit) {
  const point p = space.at(position);
  for (std::ptrdiff_t k = 0; k < 27; ++k) {
    const point d{(k / 9) - 1, (k / 3 % 3) - 1, (k % 3) - 1};
    const auto axes = (d[0] * d[0]) + (d[1] * d[1]) + (d[2] * d[2]);
    const point q{p[0] + d[0], p[1] + d[1], p[2] + d[2]};
    if (axes > 0 && (diagonal || axes == 1) && space.contains(q)) visit(space.position(q));
  }
}

/// Without a mask, every pixel may be entered.
inline labels grown(labels now, const cle::shape<3>& extents, int steps,
                    const std::vector<double>& mask = {}) {
  const grid space(extents);
  for (int step = 0, idle = 0; step < steps && idle < 2; ++step) {
    labels next = now;
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (now[i] != 0 || (!mask.empty() && mask[i] == 0)) continue;
      for_neighbours(space, i, step % 2 == 0, [&](auto n) { next[i] = std::max(next[i], now[n]); });
    }
    idle = next == now ? idle + 1 : 0;
    now = next;
  }
  return now;
}

/// One layer off each object, or with `connected` off their union.
inline labels peeled(const labels& now, const cle::shape<3>& extents, bool diagonal,
                     bool connected) {
  const grid space(extents);
  labels next = now;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (now[i] == 0) continue;
    for_neighbours(space, i, diagonal, [&](auto n) {
      if (connected ? now[n] == 0 : now[n] != now[i]) next[i] = 0;
    });
  }
  return next;
}

inline labels eroded(labels now, const cle::shape<3>& extents, int steps, bool connected) {
  for (int step = 0; step < steps; ++step) {
    now = peeled(now, extents, step > 0 && step % 2 == 0, connected);
  }
  return now;
}

template <class Mask>
labels within(labels all, const Mask& mask) {
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = mask[i] != 0 ? all[i] : 0;
  return all;
}

inline labels by_first_pixel(labels all) {
  std::map<std::uint32_t, std::uint32_t> numbers{{0, 0}};
  for (auto& id : all) {
    id = numbers.emplace(id, static_cast<std::uint32_t>(numbers.size())).first->second;
  }
  return all;
}

inline labels masked_voronoi(const std::vector<double>& seeds, const std::vector<double>& mask,
                             const cle::shape<3>& extents) {
  return by_first_pixel(
      grown(within(components(seeds, extents, true), mask), extents, unlimited, mask));
}

/// As above, and each part of the mask that has no seed is an object.
inline labels split(const std::vector<double>& seeds, std::vector<double> mask,
                    const cle::shape<3>& extents) {
  labels all = masked_voronoi(seeds, mask, extents);
  for (std::size_t i = 0; i < all.size(); ++i) mask[i] = all[i] == 0 ? mask[i] : 0;
  const labels rest = components(mask, extents, true);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] += rest[i] != 0 ? UINT32_MAX - rest[i] : 0;
  return by_first_pixel(all);
}

/// Splits the mask from the regional maxima of `heights` within it.
inline labels split_at_maxima(const std::vector<double>& heights, const std::vector<double>& mask,
                              const cle::shape<3>& extents) {
  std::vector<double> seeds = mask;
  for (std::vector<double> before; before != seeds;) {
    before = seeds;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      for_neighbours(grid(extents), i, true, [&](auto n) {
        const bool is_shoulder = heights[n] == heights[i] && mask[n] != 0 && seeds[n] == 0;
        if (heights[n] > heights[i] || is_shoulder) seeds[i] = 0;
      });
    }
  }
  return split(seeds, mask, extents);
}

/// voronoi_otsu_labeling() without blurs, given the library's own threshold.
template <class T>
labels voronoi_otsu(const cle::host_array<T, 3>& pixels) {
  const auto mask = cle::pull(cle::threshold_otsu(cle::push<float>(pixels)));
  return split_at_maxima(as_doubles(pixels), as_doubles(mask), pixels.shape());
}

inline cle::device_array<std::uint32_t, 3> pushed(const labels& values,
                                                  const cle::shape<3>& extents) {
  return cle::push(cle::mdspan(values.data(), extents[0], extents[1], extents[2]));
}

}  // namespace reference::growth
