#pragma once

// Plain host versions of remapping and resampling.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "reference.hpp"

namespace geometry {

using reference::first_difference;
using reference::for_pixel_types;
using reference::junk;
using reference::pulled;
using reference::row_of;

using voxel = std::array<std::int64_t, 3>;
using point = std::array<double, 3>;

/// Seeded pixels from 1 to 100, so that none looks like the outside.
template <class T = float, std::size_t Rank>
cle::device_array<T, Rank> speckles(const cle::shape<Rank>& extents, unsigned seed = 1) {
  return cle::push(support::random_pixels<T>(extents, seed, 1, 100));
}

/// Calls `visit` with each (z, y, x) of `size`, x fastest.
inline void for_each_voxel(const voxel& size, const std::function<void(const voxel&)>& visit) {
  for (std::int64_t z = 0; z < size[0]; ++z) {
    for (std::int64_t y = 0; y < size[1]; ++y) {
      for (std::int64_t x = 0; x < size[2]; ++x) visit({z, y, x});
    }
  }
}

/// Pixels on three axes, with zeros around them.
struct grid {
  grid(const voxel& extents, const std::function<double(const voxel&)>& value_at) : size(extents) {
    for_each_voxel(size, [&](const voxel& at) { values.push_back(value_at(at)); });
  }

  template <class T, std::size_t Rank>
  grid(const cle::detail::array_base<T, Rank>& array) {
    const auto pixels = cle::pull(array);
    values.assign(pixels.begin(), pixels.end());
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      size[3 - Rank + axis] = static_cast<std::int64_t>(array.extent(axis));
    }
  }

  [[nodiscard]] bool holds(const voxel& at) const {
    return at[0] >= 0 && at[0] < size[0] && at[1] >= 0 && at[1] < size[1] && at[2] >= 0 &&
           at[2] < size[2];
  }

  double operator()(const voxel& at) const {
    if (!holds(at)) return 0;
    return values[static_cast<std::size_t>((((at[0] * size[1]) + at[1]) * size[2]) + at[2])];
  }

  voxel size{1, 1, 1};
  std::vector<double> values;
};

inline bool same(const grid& got, const grid& expected, double tolerance = 0) {
  REQUIRE(got.size == expected.size);
  return first_difference(got.values, expected.values, tolerance) == -1;
}

/// The B-spline of an order, as a sum of truncated powers.
inline double basis(int order, double distance) {
  if (order == 0) return distance >= -0.5 && distance < 0.5 ? 1 : 0;
  double sum = 0;
  double factor = 1 / std::tgamma(order + 1);
  for (int k = 0; k <= order; ++k) {
    sum += factor * std::pow((std::max)(0.0, ((order + 1) / 2.0) - k - std::abs(distance)), order);
    factor *= (k - order - 1.0) / (k + 1);
  }
  return sum;
}

/// The spline through 1 at 0 and through 0 at all other integers.
inline double cardinal(int order, double distance) {
  if (order < 2) return basis(order, distance);
  // Solves sum(c[k + j] basis(j)) = [k = 0] by iteration, with c[0] at index 40.
  static const auto coefficients = [] {
    std::array<std::array<double, 81>, 6> all{};
    for (int n = 2; n < 6; ++n) {
      auto& c = all.at(static_cast<std::size_t>(n));
      const std::array b{basis(n, 0), basis(n, 1), basis(n, 2)};
      for (int round = 0; round < 100; ++round) {
        for (std::size_t k = 2; k < 79; ++k) {
          const double others = (b[1] * (c[k - 1] + c[k + 1])) + (b[2] * (c[k - 2] + c[k + 2]));
          c[k] = ((k == 40 ? 1 : 0) - others) / b[0];
        }
      }
    }
    return all;
  }();
  if (std::abs(distance) > 36) return 0;
  double sum = 0;
  const auto first = static_cast<std::size_t>(distance + 38);
  for (std::size_t k = first; k < first + 6; ++k) {
    sum += coefficients.at(static_cast<std::size_t>(order))[k] *
           basis(order, distance + 40 - static_cast<double>(k));
  }
  return sum;
}

/// Samples `src` where `source_of` takes each pixel's centre. Pixel i covers [i, i + 1).
inline grid resampled(const grid& src, const voxel& size, int order,
                      const std::function<point(const point&)>& source_of) {
  return {size, [&](const voxel& at) {
            point centre{};
            for (std::size_t k = 0; k < 3; ++k) centre[k] = static_cast<double>(at[k]) + 0.5;
            const point from = source_of(centre);
            std::array<std::vector<double>, 3> weights;
            for (std::size_t k = 0; k < 3; ++k) {
              for (std::int64_t i = 0; i < src.size[k]; ++i) {
                weights[k].push_back(cardinal(order, from[k] - 0.5 - static_cast<double>(i)));
              }
            }
            double sum = 0;
            const double* value = src.values.data();
            for (const double z : weights[0]) {
              for (const double y : weights[1]) {
                for (const double x : weights[2]) sum += z * y * x * *value++;
              }
            }
            return sum;
          }};
}

}  // namespace geometry
