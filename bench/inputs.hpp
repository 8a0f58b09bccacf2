#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

namespace bench {

/// Gaussian spots of sigma 3 at seeded places, capped at 3000, over a background of 100 to 200.
/// A plane is a volume of depth 1.
inline std::vector<std::uint16_t> nuclei(const cle::shape<3>& extents, std::size_t spots) {
  constexpr std::size_t reach = 12;
  std::array<float, (2 * reach) + 1> profile{};
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const float distance = static_cast<float>(i) - reach;
    profile[i] = std::exp(-distance * distance / 18);
  }
  std::mt19937 engine(1);
  std::vector<float> glow(extents.size());
  for (std::size_t spot = 0; spot < spots; ++spot) {
    // The corner may wrap below zero; such indices are then skipped as too large.
    std::array<std::size_t, 3> corner{};
    for (std::size_t axis = 0; axis < 3; ++axis) corner[axis] = (engine() % extents[axis]) - reach;
    for (std::size_t k = 0; k < profile.size(); ++k) {
      for (std::size_t j = 0; j < profile.size() && corner[0] + k < extents[0]; ++j) {
        for (std::size_t i = 0; i < profile.size() && corner[1] + j < extents[1]; ++i) {
          if (corner[2] + i >= extents[2]) continue;
          const std::size_t row = ((corner[0] + k) * extents[1]) + corner[1] + j;
          glow[(row * extents[2]) + corner[2] + i] += profile[k] * profile[j] * profile[i];
        }
      }
    }
  }
  std::vector<std::uint16_t> pixels(glow.size());
  std::ranges::transform(glow, pixels.begin(), [&](float value) {
    return static_cast<std::uint16_t>(100 + (3000 * std::min(value, 1.0F)) +
                                      static_cast<float>(engine() % 100));
  });
  return pixels;
}

inline std::size_t spots_in(const cle::shape<3>& volume) {
  return 20000 * volume.size() / (1U << 27U);
}

/// One line, a pixel wide, that winds through a whole square.
inline cle::host_array<std::uint8_t, 2> snake(std::size_t side) {
  cle::host_array<std::uint8_t, 2> line(cle::shape{side, side});
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x) {
      line(y, x) = y % 2 == 0 || x == (y % 4 == 1 ? side - 1 : 0) ? 1 : 0;
    }
  }
  return line;
}

template <class Rule>
cle::device_array<std::uint8_t, 3> mask_where(const std::vector<std::uint16_t>& pixels,
                                              const cle::shape<3>& extents, Rule rule) {
  cle::host_array<std::uint8_t, 3> mask(extents);
  std::ranges::transform(pixels, mask.begin(), rule);
  return cle::push(mask);
}

/// The main job.
template <class Pixel>
auto pipeline(const cle::device_array<Pixel, 3>& volume,
              const cle::per_axis<double, 3>& sigma = 2) {
  const auto blurred = cle::gaussian_blur(volume, sigma);
  const auto mask = cle::threshold_otsu(blurred);
  const auto labels = cle::connected_component_labeling(mask, cle::connectivity::box);
  return cle::labels_statistics(labels, volume);
}

/// The inputs that docs/performance.md describes, for a volume of `edge` pixels a side.
struct inputs {
  explicit inputs(std::size_t side) : edge(side) {}

  std::size_t edge;
  cle::shape<3> cube{edge, edge, edge};
  std::vector<std::uint16_t> host_volume = nuclei(cube, spots_in(cube));
  cle::device_array<std::uint16_t, 3> volume =
      cle::push(cle::mdspan(host_volume.data(), edge, edge, edge));
  cle::device_array<float, 3> floats = cle::copy<float>(volume);
  cle::host_array<float, 3> host_floats = cle::pull(floats);
  cle::device_array<float, 2> plane = cle::push<float>(
      cle::mdspan(nuclei({1, 16 * edge, 16 * edge}, 50000 * edge * edge / (1U << 18U)).data(),
                  16 * edge, 16 * edge));
  cle::device_array<std::uint8_t, 3> mask =
      mask_where(host_volume, cube, [](std::uint16_t value) { return value > 1000; });
  cle::device_array<std::uint32_t, 3> labels = cle::connected_component_labeling(mask);
  cle::device_array<std::uint8_t, 2> line = cle::push(snake(2 * edge));
  cle::device_array<std::uint8_t, 3> noise =
      mask_where(host_volume, cube, [](std::uint16_t value) { return value % 2 == 0; });
  cle::device_array<std::uint32_t, 3> one_object = cle::connected_component_labeling(volume);
};

}  // namespace bench
