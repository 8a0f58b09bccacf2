#pragma once

// Plain versions of running sums, chamfer distances and labels by value.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "reference.hpp"

namespace reference {

template <class Result, class T, class Next>
std::vector<Result> running(const cle::host_array<T, 3>& pixels, std::size_t axis, Next next) {
  std::size_t stride = 1;
  for (std::size_t later = axis + 1; later < 3; ++later) stride *= pixels.extent(later);
  std::vector<Result> results(pixels.begin(), pixels.end());
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i / stride % pixels.extent(axis) > 0) results[i] = next(results[i - stride], results[i]);
  }
  return results;
}

inline std::vector<std::uint32_t> steps_to_zeros(const cle::host_array<std::uint8_t, 3>& mask,
                                                 cle::chamfer_metric metric) {
  const grid space(mask.shape());
  std::vector<std::uint32_t> steps(mask.size(), UINT32_MAX);
  for (std::size_t zero = 0; zero < mask.size(); ++zero) {
    for (std::size_t i = 0; mask[zero] == 0 && i < mask.size(); ++i) {
      point gap = space.at(i);
      for (std::size_t axis = 0; axis < 3; ++axis)
        gap[axis] = std::abs(gap[axis] - space.at(zero)[axis]);
      const std::ptrdiff_t count =
          metric == cle::chamfer_metric::taxicab ? gap[0] + gap[1] + gap[2] : std::ranges::max(gap);
      steps[i] = std::min(steps[i], static_cast<std::uint32_t>(count));
    }
  }
  return steps;
}

/// A flood fill of equal values, by steps along at most so many `axes`.
template <class T>
std::vector<std::uint32_t> equal_parts(const cle::host_array<T, 3>& pixels, int axes,
                                       double background = 0) {
  const grid space(pixels.shape());
  std::vector<std::uint32_t> ids(pixels.size());
  std::uint32_t count = 0;
  for (std::size_t seed = 0; seed < ids.size(); ++seed) {
    if (ids[seed] != 0 || static_cast<double>(pixels[seed]) == background) continue;
    ids[seed] = ++count;
    for (std::vector open{seed}; !open.empty();) {
      const point from = space.at(open.back());
      open.pop_back();
      for (int k = 0; k < 27; ++k) {
        const point step{(k / 9) - 1, (k / 3 % 3) - 1, (k % 3) - 1};
        const point to{from[0] + step[0], from[1] + step[1], from[2] + step[2]};
        if (3 - std::ranges::count(step, 0) > axes || !space.contains(to)) continue;
        const std::size_t i = space.position(to);
        if (ids[i] != 0 || pixels[i] != pixels[seed]) continue;
        ids[i] = count;
        open.push_back(i);
      }
    }
  }
  return ids;
}

}  // namespace reference
