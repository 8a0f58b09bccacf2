#pragma once

// Nearest features by trying every pair of pixels.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <clespan/base/host_array.hpp>

namespace reference {

struct nearest_features {
  std::vector<double> distances;
  std::vector<std::int64_t> positions;  // of the first among equals
};

/// The features are the zeros, or else all other pixels.
template <class T>
nearest_features nearest_by_trial(const clespan::host_array<T, 3>& pixels, bool zeros,
                                  const std::array<double, 3>& spacing = {1, 1, 1}) {
  const auto place = [&](std::size_t i) {
    const std::size_t row = i / pixels.extent(2);
    const std::size_t slice = row / pixels.extent(1);
    return std::array{static_cast<double>(slice), static_cast<double>(row % pixels.extent(1)),
                      static_cast<double>(i % pixels.extent(2)), static_cast<double>(i)};
  };
  std::vector<std::array<double, 4>> features;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if ((pixels[i] == 0) == zeros) features.push_back(place(i));
  }
  nearest_features found;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto [z, y, x, own] = place(i);
    double least = std::numeric_limits<double>::infinity();
    double position = -1;
    for (const auto& [fz, fy, fx, feature] : features) {
      const double dz = (fz - z) * spacing[0];
      const double dy = (fy - y) * spacing[1];
      const double dx = (fx - x) * spacing[2];
      if (const double square = (dz * dz) + (dy * dy) + (dx * dx); square < least * (1 - 1e-14)) {
        least = square;
        position = feature;
      }
    }
    found.distances.push_back(std::sqrt(least));
    found.positions.push_back(static_cast<std::int64_t>(position));
  }
  return found;
}

template <class T>
std::vector<T> expanded_by_trial(const clespan::host_array<T, 3>& labels, double distance,
                                 const std::array<double, 3>& spacing = {1, 1, 1}) {
  const nearest_features nearest = nearest_by_trial(labels, false, spacing);
  std::vector<T> expanded(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (nearest.positions[i] >= 0 && nearest.distances[i] <= distance * (1 + 1e-14)) {
      expanded[i] = labels[static_cast<std::size_t>(nearest.positions[i])];
    }
  }
  return expanded;
}

/// Ones with up to `count` zeros at seeded places, or else zeros with as many labels.
template <class T>
clespan::host_array<T, 3> scattered(const clespan::shape<3>& extents, std::size_t count, bool zeros,
                                    unsigned seed) {
  clespan::host_array<T, 3> pixels(extents);
  for (T& value : pixels) value = zeros ? 1 : 0;
  std::mt19937 engine(seed);
  for (std::size_t i = 0; i < count; ++i) {
    pixels[engine() % pixels.size()] = static_cast<T>(zeros ? 0 : 1 + (i % 127));
  }
  return pixels;
}

}  // namespace reference
