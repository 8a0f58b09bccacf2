#pragma once

// Plain host versions of the operations, which share nothing with the library's.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <vector>

#include <clespan/clespan.hpp>

#include "support/support.hpp"

namespace reference {

/// Calls `check` with a zero of each sampled type, and under `--full` of all ten.
template <class... Sampled, class Check>
void for_pixel_types(const Check& check) {
  const auto visit = [&]<class T>(T zero) {
    if (std::is_same_v<T, double> && !cle::default_device().info().supports_double) return;
    if (!support::full() && !(std::is_same_v<T, Sampled> || ...)) return;
    INFO(cle::name_of(cle::pixel_type_of<T>));
    check(zero);
  };
  std::apply([&](auto... zero) { (visit(zero), ...); },
             std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                        std::uint32_t, std::int64_t, std::uint64_t, float, double>());
}

template <class T, std::size_t Rank>
std::vector<T> pulled(const cle::detail::array_base<T, Rank>& array) {
  std::vector<T> values(array.size());
  cle::pull(array, values);
  return values;
}

template <class T, std::size_t Rank>
std::vector<double> as_doubles(const cle::host_array<T, Rank>& pixels) {
  return {pixels.begin(), pixels.end()};
}

template <class T>
cle::device_array<T, 1> row_of(std::initializer_list<T> values) {
  return cle::push(std::vector<T>(values));
}

/// An array in which a pixel that an operation fails to write stands out.
template <class T, std::size_t Rank>
cle::device_array<T, Rank> junk(const cle::shape<Rank>& extents) {
  return cle::push(support::random_pixels<T>(extents, 99, 101, 127));
}

/// The first position at which two lists differ by more than `tolerance`; -1 if there is none.
template <class A, class B>
std::ptrdiff_t first_difference(const A& got, const B& expected, double tolerance = 0) {
  REQUIRE(got.size() == expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto a = static_cast<long double>(got[i]);
    const auto b = static_cast<long double>(expected[i]);
    if (a == b || std::abs(a - b) <= tolerance || (std::isnan(a) && std::isnan(b))) continue;
    UNSCOPED_INFO("got " << a << ", expected " << b);
    return static_cast<std::ptrdiff_t>(i);
  }
  return -1;
}

using point = std::array<std::ptrdiff_t, 3>;

/// Converts between positions in row-major order and (z, y, x).
class grid {
 public:
  explicit grid(const cle::shape<3>& extents) { std::ranges::copy(extents, extents_.begin()); }

  [[nodiscard]] std::ptrdiff_t extent(std::size_t axis) const { return extents_[axis]; }
  [[nodiscard]] point at(std::size_t position) const {
    const auto i = static_cast<std::ptrdiff_t>(position);
    return {i / extents_[2] / extents_[1], i / extents_[2] % extents_[1], i % extents_[2]};
  }
  [[nodiscard]] std::size_t position(const point& p) const {
    return static_cast<std::size_t>((((p[0] * extents_[1]) + p[1]) * extents_[2]) + p[2]);
  }
  [[nodiscard]] bool contains(const point& p) const {
    return p[0] >= 0 && p[1] >= 0 && p[2] >= 0 && p[0] < extents_[0] && p[1] < extents_[1] &&
           p[2] < extents_[2];
  }

 private:
  point extents_{};
};

inline std::vector<double> gaussian(std::vector<double> pixels, const cle::shape<3>& extents,
                                    const std::array<double, 3>& sigma) {
  const grid space(extents);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto radius = static_cast<std::ptrdiff_t>(std::floor(4 * sigma[axis]));
    if (radius == 0) continue;
    std::vector<double> weights;
    for (std::ptrdiff_t k = -radius; k <= radius; ++k) {
      weights.push_back(std::exp(static_cast<double>(-k * k) / (2 * sigma[axis] * sigma[axis])));
    }
    std::vector<double> blurred(pixels.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      point p = space.at(i);
      std::ptrdiff_t along = p[axis] - radius;
      double total = 0;
      for (const double weight : weights) {
        p[axis] = std::clamp<std::ptrdiff_t>(along++, 0, space.extent(axis) - 1);
        blurred[i] += weight * pixels[space.position(p)];
        total += weight;
      }
      blurred[i] /= total;
    }
    pixels = blurred;
  }
  return pixels;
}

inline std::vector<std::uint64_t> histogram(const std::vector<double>& pixels, std::size_t bins,
                                            double least, double greatest) {
  std::vector<std::uint64_t> counts(bins);
  const auto last = static_cast<long double>(bins - 1);
  for (const long double value : pixels) {
    if (std::isnan(value)) continue;
    const long double bin = std::floor((last * (value - least) / (greatest - least)) + 0.5L);
    ++counts[static_cast<std::size_t>(std::clamp(bin, 0.0L, last))];
  }
  return counts;
}

inline double otsu(const std::vector<double>& pixels) {
  const auto [least, greatest] = std::ranges::minmax(pixels);
  const auto counts = histogram(pixels, 256, least, greatest);
  const auto centre = [low = least, high = greatest](std::size_t bin) {
    return low + (static_cast<double>(bin) * (high - low) / 255);
  };
  double best = -1;
  double level = 0;
  for (std::size_t split = 0; split < 255; ++split) {
    std::array<double, 2> count{};
    std::array<double, 2> sum{};
    for (std::size_t bin = 0; bin < 256; ++bin) {
      count[bin > split ? 1 : 0] += static_cast<double>(counts[bin]);
      sum[bin > split ? 1 : 0] += static_cast<double>(counts[bin]) * centre(bin);
    }
    const double score =
        count[0] * count[1] * std::pow((sum[0] / count[0]) - (sum[1] / count[1]), 2);
    if (score > best) {
      best = score;
      level = centre(split);
    }
  }
  return level;
}

/// A flood fill from each unlabelled pixel in turn.
inline std::vector<std::uint32_t> components(const std::vector<double>& mask,
                                             const cle::shape<3>& extents, bool diagonal) {
  const grid space(extents);
  const grid around({3, 3, 3});
  std::vector<std::uint32_t> labels(mask.size());
  std::uint32_t count = 0;
  for (std::size_t seed = 0; seed < mask.size(); ++seed) {
    if (mask[seed] == 0 || labels[seed] != 0) continue;
    labels[seed] = ++count;
    for (std::vector<std::size_t> open{seed}; !open.empty();) {
      const point p = space.at(open.back());
      open.pop_back();
      for (std::size_t k = 0; k < 27; ++k) {
        const point step = around.at(k);
        const point q{p[0] + step[0] - 1, p[1] + step[1] - 1, p[2] + step[2] - 1};
        const auto distance = std::abs(q[0] - p[0]) + std::abs(q[1] - p[1]) + std::abs(q[2] - p[2]);
        if (!space.contains(q) || (!diagonal && distance > 1)) continue;
        const std::size_t next = space.position(q);
        if (mask[next] == 0 || labels[next] != 0) continue;
        labels[next] = count;
        open.push_back(next);
      }
    }
  }
  return labels;
}

}  // namespace reference
