#pragma once

// Label images for the tests of editing and measuring, and their objects as lists of pixels.

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "reference.hpp"

namespace reference {

using label_image = cle::host_array<std::uint32_t, 3>;

/// Boxes of `side` pixels with labels from 0 to `highest`, some of which recur far apart.
inline label_image patches(const cle::shape<3>& extents, std::ptrdiff_t side,
                           std::uint32_t highest) {
  const auto drawn = support::random_pixels<std::uint32_t>(extents, 1, 0, highest);
  const grid space(extents);
  label_image labels(extents);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const point p = space.at(i);
    labels[i] = drawn[space.position({p[0] / side, p[1] / side, p[2] / side})];
  }
  return labels;
}

inline std::map<std::uint32_t, std::vector<std::size_t>> pixels_by_label(
    const label_image& labels, bool with_background = false) {
  std::map<std::uint32_t, std::vector<std::size_t>> objects;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != 0 || with_background) objects[labels[i]].push_back(i);
  }
  return objects;
}

/// An image with `value_of(id, pixels)` on each object, which it is asked for in order of id.
template <class Rule>
std::vector<double> painted(const label_image& labels, const Rule& value_of) {
  std::vector<double> image(labels.size());
  for (const auto& [id, pixels] : pixels_by_label(labels)) {
    const auto value = static_cast<double>(value_of(id, pixels));
    for (const std::size_t i : pixels) image[i] = value;
  }
  return image;
}

}  // namespace reference
