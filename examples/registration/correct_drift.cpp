// Holds a time-lapse still whose stage drifts, and whose dye bleaches.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iostream>

#include <clespan/fft.hpp>

#include "specimen.hpp"

int main() try {
  constexpr std::size_t frames = 8;
  const cle::shape size{64, 64};
  const auto stage_at = [](std::size_t frame) {
    const auto time = static_cast<double>(frame);
    return position{1.37 * time, 6 * std::sin(time / 3)};
  };
  specimen slide;
  auto movie = cle::create<float>(cle::shape{frames, size[0], size[1]});
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const double brightness = 200 * std::pow(0.9, frame);
    cle::push(slide.photograph(stage_at(frame), size, brightness), movie.slice(0, frame));
  }

  // Each frame is compared with the first, so that errors do not add up.
  const auto first = movie.slice(0, 0);
  double worst = 0;
  for (std::size_t frame = 1; frame < frames; ++frame) {
    const auto moving = movie.slice(0, frame);
    const auto drift = cle::phase_cross_correlation(first, moving);
    // What the frame did not show becomes NaN, which later measurements leave out.
    cle::translate(moving, moving, drift.shift,
                   {.interpolation = cle::interpolation::linear, .constant = NAN});

    std::cout << "frame " << frame << ": " << drift.shift[0] << " down, " << drift.shift[1]
              << " right, correlation " << drift.correlation << '\n';
    const position stage = stage_at(frame);
    const position left = cle::phase_cross_correlation(first, moving).shift;
    worst = std::max({worst, std::hypot(drift.shift[0] - stage[0], drift.shift[1] - stage[1]),
                      std::hypot(left[0], left[1])});
  }
  std::cout << "no frame is off by more than " << worst << " pixels\n";
  return worst < 0.05 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
