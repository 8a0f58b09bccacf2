#include "nuclei.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>

namespace {

// Each nucleus keeps to its own cell of a grid, so that none touch.
constexpr std::size_t cell_depth = 24;
constexpr std::size_t cell_side = 44;
constexpr clespan::shape<3> grid{2, 4, 6};

/// The standard's distributions differ between libraries; its engines do not.
double draw(std::mt19937& engine, double low, double high) {
  return low + ((high - low) * static_cast<double>(engine()) / 4294967296.0);
}

void fill_cell(clespan::host_array<std::uint16_t, 3>& volume, std::size_t front, std::size_t top,
               std::size_t left, std::mt19937& engine) {
  const double centre_z = draw(engine, 10, 13);
  const double centre_y = draw(engine, 16, 27);
  const double centre_x = draw(engine, 16, 27);
  const double radius_z = draw(engine, 5, 7);
  const double long_radius = draw(engine, 9, 13);
  const double short_radius = draw(engine, 6.5, 9);
  const double angle = draw(engine, 0, std::numbers::pi);
  const double brightness = draw(engine, 900, 1600);
  for (std::size_t z = 0; z < cell_depth; ++z) {
    for (std::size_t y = 0; y < cell_side; ++y) {
      for (std::size_t x = 0; x < cell_side; ++x) {
        const double dy = static_cast<double>(y) - centre_y;
        const double dx = static_cast<double>(x) - centre_x;
        const double distance =
            std::hypot((static_cast<double>(z) - centre_z) / radius_z,
                       ((dx * std::cos(angle)) + (dy * std::sin(angle))) / long_radius,
                       ((dy * std::cos(angle)) - (dx * std::sin(angle))) / short_radius);
        const double light = 200 + (brightness * std::clamp(4 * (1.1 - distance), 0.0, 1.0));
        volume(front + z, top + y, left + x) =
            static_cast<std::uint16_t>(light + (std::sqrt(light) * draw(engine, -7, 7)));
      }
    }
  }
}

}  // namespace

clespan::shape<3> nuclei_shape() {
  return {grid[0] * cell_depth, grid[1] * cell_side, grid[2] * cell_side};
}

clespan::host_array<std::uint16_t, 3> generate_nuclei() {
  clespan::host_array<std::uint16_t, 3> volume(nuclei_shape());
  std::mt19937 engine(1);
  for (std::size_t front = 0; front < volume.extent(0); front += cell_depth) {
    for (std::size_t top = 0; top < volume.extent(1); top += cell_side) {
      for (std::size_t left = 0; left < volume.extent(2); left += cell_side) {
        fill_cell(volume, front, top, left, engine);
      }
    }
  }
  return volume;
}
