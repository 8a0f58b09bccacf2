#pragma once

// Host filters that list each pixel's neighbourhood, and then reduce the list.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

#include <clespan/ops/filter.hpp>

#include "reference.hpp"

namespace reference::local {

using values = std::vector<double>;
using offsets = std::vector<point>;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// In row-major order.
inline offsets box(const point& radius) {
  const grid space({(2 * radius[0]) + 1, (2 * radius[1]) + 1, (2 * radius[2]) + 1});
  offsets all(space.position({2 * radius[0], 2 * radius[1], 2 * radius[2]}) + 1);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const point p = space.at(i);
    all[i] = {p[0] - radius[0], p[1] - radius[1], p[2] - radius[2]};
  }
  return all;
}

inline offsets footprint(const point& radius, cle::connectivity shape) {
  offsets all = box(radius);
  std::erase_if(all, [&](const point& p) {
    double distance = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (p[axis] == 0) continue;
      distance += std::pow(static_cast<double>(p[axis]) / static_cast<double>(radius[axis]), 2);
    }
    return shape == cle::connectivity::sphere && distance > 1 + 1e-12;
  });
  return all;
}

/// Folds an index back, one reflection or period at a time. Nothing for a constant border.
inline std::optional<std::ptrdiff_t> fold(std::ptrdiff_t i, std::ptrdiff_t n, cle::border mode) {
  while (i < 0 || i >= n) {
    if (mode == cle::border::constant && n > 1) return std::nullopt;
    if (mode == cle::border::nearest || n == 1) return i < 0 ? 0 : n - 1;
    if (mode == cle::border::wrap) i += i < 0 ? n : -n;
    if (mode == cle::border::reflect) i = i < 0 ? -1 - i : (2 * n) - 1 - i;
    if (mode == cle::border::mirror) i = i < 0 ? -i : (2 * n) - 2 - i;
  }
  return i;
}

struct image {
  values pixels;
  cle::shape<3> extents;

  template <class T>
  static image of(const cle::host_array<T, 3>& host) {
    return {as_doubles(host), host.shape()};
  }
};

using reducer = cle::detail::function_ref<double(const values&)>;

/// `reduce` gets the pixels at `around`, in that order.
inline values filter(const image& in, const offsets& around, reducer reduce,
                     const cle::filter_options& edge = {}) {
  const grid space(in.extents);
  values out(in.pixels.size());
  values seen(around.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    const point p = space.at(i);
    for (std::size_t k = 0; k < around.size(); ++k) {
      const auto z = fold(p[0] + around[k][0], space.extent(0), edge.border);
      const auto y = fold(p[1] + around[k][1], space.extent(1), edge.border);
      const auto x = fold(p[2] + around[k][2], space.extent(2), edge.border);
      seen[k] = z && y && x ? in.pixels[space.position({*z, *y, *x})] : edge.constant;
    }
    out[i] = reduce(seen);
  }
  return out;
}

inline constexpr auto least = [](const values& seen) {
  return std::accumulate(seen.begin(), seen.end(), nan,
                         [](double a, double b) { return std::fmin(a, b); });
};

inline constexpr auto greatest = [](const values& seen) {
  return std::accumulate(seen.begin(), seen.end(), nan,
                         [](double a, double b) { return std::fmax(a, b); });
};

inline constexpr auto mean = [](const values& seen) {
  return std::accumulate(seen.begin(), seen.end(), 0.0) / static_cast<double>(seen.size());
};

inline constexpr auto variance = [](values seen) {
  const double centre = mean(seen);
  for (double& value : seen) value = (value - centre) * (value - centre);
  return mean(seen);
};

/// NaN goes last.
inline constexpr auto median = [](values seen) {
  const auto middle = seen.begin() + (std::ssize(seen) / 2);
  std::nth_element(seen.begin(), middle, seen.end(),
                   [](double a, double b) { return a < b || (!std::isnan(a) && std::isnan(b)); });
  return *middle;
};

/// NaN marks what lies outside.
inline constexpr auto mode = [](const values& seen) {
  std::map<double, int> counts;
  for (const double value : seen) {
    if (!std::isnan(value)) ++counts[value];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
};

/// `reduce` of the numbers alone.
inline auto without_nan(reducer reduce) {
  return [reduce](values seen) {
    std::erase_if(seen, [](double value) { return std::isnan(value); });
    return seen.empty() ? nan : reduce(seen);
  };
}

inline constexpr cle::filter_options outside_is_nan{cle::border::constant, nan};

inline values weighted(const image& in, const offsets& around, const values& weights,
                       const cle::filter_options& edge = {}) {
  const auto sum = [&](const values& seen) {
    return std::inner_product(seen.begin(), seen.end(), weights.begin(), 0.0);
  };
  return filter(in, around, sum, edge);
}

/// Where the elements of a kernel or footprint array lie; `sign` -1 mirrors it.
inline offsets covered_by(const cle::shape<3>& extents, std::ptrdiff_t sign = 1) {
  const grid space(extents);
  offsets all(extents.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all[i][axis] = sign * (space.at(i)[axis] - (space.extent(axis) / 2));
    }
  }
  return all;
}

inline values clahe(const image& in, std::ptrdiff_t side, double clip, double low, double high) {
  const grid space(in.extents);
  const auto bin_of = [&](std::size_t i) {
    return static_cast<std::size_t>(
        std::clamp(std::floor(((in.pixels[i] - low) * 255 / (high - low)) + 0.5), 0.0, 255.0));
  };
  values out(in.pixels.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    point from = space.at(i);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      from[axis] =
          std::max<std::ptrdiff_t>(std::min(from[axis] - (side / 2), space.extent(axis) - side), 0);
    }
    values counts(256);
    const grid window({side, side, side});
    for (std::size_t k = 0; window.contains(window.at(k)); ++k) {
      const point p = window.at(k);
      const point q{from[0] + p[0], from[1] + p[1], from[2] + p[2]};
      if (space.contains(q)) ++counts[bin_of(space.position(q))];
    }
    const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (double& count : counts) count = std::min(count, clip * 255 * all / 256);
    const double excess = all - std::accumulate(counts.begin(), counts.end(), 0.0);
    for (double& count : counts) count += excess / 256;
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    out[i] = bin_of(i) == 0 ? low : low + (counts[bin_of(i)] / all * (high - low));
  }
  return out;
}

template <class Array>
bool agree(const Array& got, const values& expected, double tolerance = 0) {
  return first_difference(pulled(got), expected, tolerance) == -1;
}

}  // namespace reference::local
