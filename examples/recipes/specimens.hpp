#pragma once

// Generated images, whose right answers are known.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/clespan.hpp>

namespace specimens {

inline constexpr std::size_t height = 96;
inline constexpr std::size_t width = 160;

struct cell {
  double y;
  double x;
  int spots;
};
inline constexpr std::array<cell, 4> cells{{{32, 34, 3}, {60, 68, 0}, {34, 104, 5}, {66, 134, 2}}};

/// `value(z, y, x)` at each pixel.
template <class T, class Value>
clespan::device_array<T, 3> drawn(std::size_t depth, const Value& value) {
  clespan::host_array<T, 3> pixels(clespan::shape{depth, height, width});
  for (std::size_t z = 0; z < depth; ++z) {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x)
        pixels(z, y, x) = static_cast<T>(
            value(static_cast<double>(z), static_cast<double>(y), static_cast<double>(x)));
    }
  }
  return clespan::push(pixels);
}

inline double disc(double down, double across, double radius) {
  return 1 / (1 + std::exp(2 * (std::hypot(down, across) - radius)));
}

/// Nuclei; a protein that is twice as bright in them as in the cytoplasm; and spots.
inline clespan::device_array<std::uint16_t, 3> channels() {
  return drawn<std::uint16_t>(3, [](double channel, double y, double x) {
    std::array<double, 3> glow{};
    for (const cell& each : cells) {
      const double nucleus = disc(y - each.y, x - each.x, 9);
      glow[0] += 2 * nucleus;
      glow[1] = std::fmax(glow[1], nucleus + disc(y - each.y, x - each.x, 24));
      for (int k = 0; k < each.spots; ++k) {
        const double gap = std::hypot(y - each.y - (15 * std::sin(1.2 * k)),
                                      x - each.x - (15 * std::cos(1.2 * k)));
        glow[2] += 2 * std::exp(-gap * gap / 4.5);
      }
    }
    return 10 + (500 * glow.at(static_cast<std::size_t>(channel)));
  });
}

/// One nucleus wanders and another divides, while the light fades.
inline clespan::device_array<std::uint16_t, 3> film() {
  return drawn<std::uint16_t>(6, [](double t, double y, double x) {
    const double pair =
        std::fmax(disc(y - 48, x - 110 - (4 * t), 11), disc(y - 48, x - 110 + (4 * t), 11));
    return (100 + (900 * (pair + disc(y - 25 - (8 * t), x - 35, 11)))) / (1 + t);
  });
}

inline constexpr std::array<double, 3> scan_spacing{4, 2, 2};

/// A chest in Hounsfield units, on a table. Its lungs are balls with a radius of 44 mm.
inline clespan::device_array<std::int16_t, 3> scan() {
  return drawn<std::int16_t>(31, [](double z, double y, double x) {
    if (std::hypot(2 * (z - 15), y - 42, std::abs(x - 80) - 30) < 22) return -800;
    if (std::hypot(y - 70, x - 80) < 7) return 700;
    if (y > 89 && y < 93) return 200;
    return std::hypot((y - 45) / 40, (x - 80) / 70) < 1 ? 40 : -1000;
  });
}

}  // namespace specimens
