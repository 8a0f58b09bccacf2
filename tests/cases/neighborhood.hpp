#pragma once

// References that list each pixel's neighborhood, and then reduce the list. An axis of extent 1
// does not count, so the same radii serve volumes and planes.

#include <functional>
#include <vector>

#include "image.hpp"

namespace cases {

using offsets = std::vector<point>;

/// What lies beyond the image, by the names of scipy.ndimage.
struct edge {
  enum kind { nearest, reflect, mirror, wrap, constant };
  kind mode = nearest;
  double value = 0;
};

/// In row-major order, without steps along the axes on which `a` has extent 1.
offsets box(const image& a, point radius);
offsets ball(const image& a, const point& radius);

double pixel_at(const image& a, point p, const edge& beyond = {});
/// `reduce` gets the pixels at `around`, in that order.
image filtered(const image& a, const offsets& around,
               const std::function<double(const numbers&)>& reduce, const edge& beyond = {});
/// The sum of `weights` times the pixels under them, with the element at extent / 2 on the pixel.
image correlated(const image& a, const image& weights, const edge& beyond = {});
/// Out to floor(4 sigma).
image gaussian(image a, const std::array<double, 3>& sigma, const edge& beyond = {});

/// Numbers the groups of pixels that are not 0 and are joined by `steps`.
image components(const image& mask, const offsets& steps);

}  // namespace cases
