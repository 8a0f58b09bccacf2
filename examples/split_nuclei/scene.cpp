#include "scene.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <utility>

namespace {

constexpr clespan::shape<3> extents{21, 136, 220};
constexpr double slice_thickness = 2;  // in pixel widths, as are the nuclei

struct nucleus {
  double z, y, x, radius;
  double stretch = 1;  // along x

  /// Below 1 inside.
  [[nodiscard]] double remoteness(double at_z, double at_y, double at_x) const {
    return std::hypot(at_z - z, at_y - y, (at_x - x) / stretch) / radius;
  }
};

constexpr std::array<nucleus, 9> nuclei{{{20, 24, 24, 13},
                                         {21, 28, 46, 12},
                                         {20, 24, 140, 12},
                                         {19, 26, 162, 13},
                                         {22, 44, 150, 12},
                                         {20, 104, 36, 11, 1.7},
                                         {18, 112, 116, 10},
                                         {20, 108, 191, 12},
                                         {20, 112, 213, 13}}};

}  // namespace

scene<clespan::host_array<float, 3>> generate_scene() {
  clespan::host_array<float, 3> stain(extents);
  clespan::host_array<float, 3> signals(extents);
  std::mt19937 engine(1);
  for (std::size_t z = 0; z < extents[0]; ++z) {
    for (std::size_t y = 0; y < extents[1]; ++y) {
      for (std::size_t x = 0; x < extents[2]; ++x) {
        double least = 1;
        float signal = 0;
        for (std::size_t k = 0; k < nuclei.size(); ++k) {
          const double remoteness =
              nuclei[k].remoteness(static_cast<double>(z) * slice_thickness, static_cast<double>(y),
                                   static_cast<double>(x));
          if (remoteness >= least) continue;
          least = remoteness;
          signal = static_cast<float>(100 * (k + 1));
        }
        stain(z, y, x) = static_cast<float>((signal > 0 ? 1000 : 100) + (engine() % 400));
        signals(z, y, x) = signal;
      }
    }
  }
  return {std::move(stain), std::move(signals)};
}

clespan::image_info generated_info() {
  return {.shape = extents, .spacing = {slice_thickness / 2, 0.5, 0.5}, .unit = "um"};
}
