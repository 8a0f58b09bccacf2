#pragma once

// An endless scene of plane waves, which can be sampled anywhere without interpolation.

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include "support/support.hpp"

namespace scenes {

/// The scene's own deviation is about 1.
struct look {
  double grain = 1.5;  ///< As the sigma of blurred noise.
  double offset = 0;
  double noise = 0;
  unsigned exposure = 0;  ///< Each has noise of its own.
};

/// Pixel p shows the scene at p + `shift_at(p)`.
template <std::size_t Rank, class Shift>
cle::host_array<float, Rank> deformed(const cle::shape<Rank>& extents, const look& how,
                                      const Shift& shift_at) {
  constexpr double count = 200;
  std::mt19937 engine(1);
  std::normal_distribution<double> normal;
  std::vector<std::array<double, Rank + 1>> waves(static_cast<std::size_t>(count));
  for (auto& wave : waves) {
    for (double& frequency : wave) frequency = normal(engine) / how.grain / std::sqrt(2);
    wave[Rank] *= 100;  // the phase
  }
  engine.seed(2 + how.exposure);

  cle::host_array<float, Rank> pixels(extents);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    std::array<double, Rank> at{};
    for (std::size_t k = Rank, rest = i; k-- > 0; rest /= extents[k])
      at[k] = static_cast<double>(rest % extents[k]);
    const std::array<double, Rank> shift = shift_at(at);
    double sum = 0;
    for (const auto& wave : waves) {
      double angle = wave[Rank];
      for (std::size_t k = 0; k < Rank; ++k) angle += wave[k] * (at[k] + shift[k]);
      sum += std::cos(angle);
    }
    pixels[i] = static_cast<float>(how.offset + (sum * std::sqrt(2 / count)) +
                                   (how.noise * normal(engine)));
  }
  return pixels;
}

template <std::size_t Rank>
cle::host_array<float, Rank> crop(const cle::shape<Rank>& extents,
                                  const std::array<double, Rank>& corner, const look& how) {
  return deformed(extents, how, [&](const auto& /*at*/) { return corner; });
}

}  // namespace scenes
