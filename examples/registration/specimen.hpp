#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include <clespan/clespan.hpp>

namespace cle = clespan;

/// (y, x), in pixels.
using position = std::array<double, 2>;

/// A slide of small bright spots under a noisy camera, of which any part can be photographed.
class specimen {
 public:
  static constexpr double background = 100;

  specimen() {
    std::uniform_real_distribution<double> anywhere(-20, 220);
    for (position& spot : spots_) spot = {anywhere(engine_), anywhere(engine_)};
  }

  [[nodiscard]] cle::host_array<float, 2> photograph(const position& corner,
                                                     const cle::shape<2>& size,
                                                     double brightness = 200) {
    std::normal_distribution<double> noise(0, 3);
    cle::host_array<float, 2> pixels(size);
    for (std::size_t y = 0; y < size[0]; ++y) {
      for (std::size_t x = 0; x < size[1]; ++x) {
        const double light =
            light_at({corner[0] + static_cast<double>(y), corner[1] + static_cast<double>(x)});
        pixels(y, x) = static_cast<float>(background + (brightness * light) + noise(engine_));
      }
    }
    return pixels;
  }

 private:
  [[nodiscard]] double light_at(const position& at) const {
    double light = 0;
    for (const position& spot : spots_) {
      const double y = at[0] - spot[0];
      const double x = at[1] - spot[1];
      if ((y * y) + (x * x) < 100) light += std::exp(-((y * y) + (x * x)) / 8);
    }
    return light;
  }

  std::mt19937 engine_{1};
  std::vector<position> spots_ = std::vector<position>(900);
};
