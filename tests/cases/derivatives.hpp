#pragma once

// References for the filters that weigh one axis after another.

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "neighborhood.hpp"

namespace cases {

/// Applies a list of weights along one axis.
inline image along(const image& a, std::size_t axis, const numbers& weights) {
  point extents{1, 1, 1};
  extents.at(axis) = std::ssize(weights);
  return correlated(a, image(extents, weights));
}

/// Samples of the ideal Gaussian's derivative, which are right for a sigma of 1 and more.
inline numbers gaussian_samples(double s, std::ptrdiff_t order) {
  numbers weights;
  for (auto k = std::lround(-7 * s); k <= std::lround(7 * s); ++k) {
    const double t = static_cast<double>(k) / s;
    const std::array factors{1.0, t / s, ((t * t) - 1) / (s * s)};
    weights.push_back(factors.at(static_cast<std::size_t>(order)) * std::exp(-t * t / 2) /
                      (s * std::sqrt(2 * std::numbers::pi)));
  }
  return weights;
}

inline image derived(image a, const std::array<double, 3>& sigma, const point& order) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    a = along(a, axis, gaussian_samples(sigma.at(axis), order.at(axis)));
  return a;
}

/// Weighted -1 0 1 along the axis, and 1 `middle` 1 along the others that count.
inline image edges_along(const image& a, std::size_t axis, double middle) {
  image part = along(a, axis, {-1, 0, 1});
  for (std::size_t other = 0; other < 3; ++other) {
    if (other != axis && a.extents.at(other) > 1) part = along(part, other, {1, middle, 1});
  }
  return part;
}

}  // namespace cases
