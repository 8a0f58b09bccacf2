#pragma once

// Plain host versions of the operations that flood, one pixel at a time.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include <clespan/runtime/device_state.hpp>

#include "reference.hpp"

namespace reference::flood {

using values = std::vector<double>;

class landscape {
 public:
  landscape(const cle::shape<3>& extents, cle::connectivity neighbours) : space_(extents) {
    const grid around({3, 3, 3});
    for (std::size_t k = 0; k < 27; ++k) {
      const point p = around.at(k);
      const point step{p[0] - 1, p[1] - 1, p[2] - 1};
      const auto length = std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]);
      if (length == 1 || (length > 1 && neighbours == cle::connectivity::box)) {
        if (extents[0] > 1 || step[0] == 0) steps_.push_back(step);
      }
    }
  }

  /// Pixels leave the queue by their level, then their steps at that level, then their label.
  [[nodiscard]] values watershed(const values& image, values labels, const values& mask) const {
    using entry = std::tuple<double, std::size_t, double, std::size_t>;
    std::priority_queue<entry, std::vector<entry>, std::greater<>> queue;
    for (std::size_t i = 0; i < image.size(); ++i) {
      if (mask[i] == 0) labels[i] = 0;
      if (labels[i] != 0) queue.emplace(image[i], 0, labels[i], i);
    }
    while (!queue.empty()) {
      const auto [level, steps, label, pixel] = queue.top();
      queue.pop();
      for (const std::size_t next : around(pixel)) {
        if (mask[next] == 0 || labels[next] != 0) continue;
        labels[next] = label;
        queue.emplace(std::max(level, image[next]), image[next] > level ? 1 : steps + 1, label,
                      next);
      }
    }
    return labels;
  }

  /// By dilation for a `sign` of 1, and by erosion for -1.
  [[nodiscard]] values reconstruction(values seed, const values& mask, double sign) const {
    std::priority_queue<std::pair<double, std::size_t>> queue;
    for (std::size_t i = 0; i < seed.size(); ++i) queue.emplace(sign * seed[i], i);
    while (!queue.empty()) {
      const auto [height, pixel] = queue.top();
      queue.pop();
      if (height != sign * seed[pixel]) continue;
      for (const std::size_t next : around(pixel)) {
        const double offer = std::min(height, sign * mask[next]);
        if (offer <= sign * seed[next]) continue;
        seed[next] = sign * offer;
        queue.emplace(offer, next);
      }
    }
    return seed;
  }

  /// Searches from each pixel for a higher one (lower, for a `sign` of -1) without a fall of `h`.
  [[nodiscard]] values extrema(const values& image, double h, double sign) const {
    values marks(image.size());
    std::vector<std::size_t> seen_from(image.size(), image.size());
    for (std::size_t start = 0; start < image.size(); ++start) {
      bool falls = false;
      bool rises = false;
      std::vector<std::size_t> open{start};
      for (std::size_t done = 0; done < open.size() && !rises; ++done) {
        for (const std::size_t next : around(open[done])) {
          const double fall = sign * (image[start] - image[next]);
          rises = rises || fall < 0;
          falls = falls || fall >= h;
          if (fall < h && std::exchange(seen_from[next], start) != start) open.push_back(next);
        }
      }
      marks[start] = falls && !rises ? 1 : 0;
    }
    return marks;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> around(std::size_t pixel) const {
    std::vector<std::size_t> found;
    found.reserve(steps_.size());
    const point p = space_.at(pixel);
    for (const point& step : steps_) {
      const point q{p[0] + step[0], p[1] + step[1], p[2] + step[2]};
      if (space_.contains(q)) found.push_back(space_.position(q));
    }
    return found;
  }

  grid space_;
  std::vector<point> steps_;
};

/// Runs `work` once with the pixels that can fall in a list, and once with regions merged at once.
inline void with_each_method(const auto& work) {
  auto& tuning = cle::detail::device_of(cle::default_device().default_stream()).tuning;
  const auto usual = tuning;
  tuning.relax_listed_from = 0;
  tuning.relax_pixels_for_each_listed = 1;
  work();
  tuning = usual;
  tuning.relax_free_rounds = 0;
  tuning.relax_round_pixels = SIZE_MAX;
  work();
  tuning = usual;
}

/// About one pixel in `rarity` has one of a few huge ids.
inline cle::host_array<std::uint32_t, 3> random_markers(const cle::shape<3>& extents,
                                                        std::uint32_t rarity, unsigned seed) {
  auto markers = support::random_pixels<std::uint32_t>(extents, seed, 0, 50 * rarity);
  for (std::uint32_t& id : markers) id = id < 50 ? UINT32_MAX - (id * 80'000'000) : 0;
  return markers;
}

}  // namespace reference::flood
