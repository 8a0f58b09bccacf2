#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <clespan/ops/filter/rank.hpp>
#include <clespan/ops/morphology.hpp>

#include "../reference.hpp"

namespace reference {

inline void run_elements() {
  const auto ramp = row_of<float>({3, 1, 0, 2, 8});
  const auto pair = cle::footprint_rectangle(cle::shape{2});
  CHECK(pulled(cle::grayscale_dilate(ramp, pair.with_heights({0, 10}))) ==
        std::vector<float>{13, 11, 10, 12, 18});

  // Long enough for stretches, and for rows of several words.
  std::vector<std::uint8_t> pixels(140, 1);
  pixels[69] = pixels[139] = 0;
  const auto rows = cle::push(pixels);
  const auto wide = cle::footprint_rectangle(cle::shape{64});
  const std::vector<std::uint8_t> eroded = pulled(cle::minimum_filter(rows, wide));
  CHECK(std::ranges::count(eroded, 0) == 64 + 32);
  CHECK(pulled(cle::binary_erode(rows, wide)) == eroded);
  CHECK(std::ranges::count(
            pulled(cle::binary_fill_holes(rows, cle::generate_binary_structure<1>())), 1) == 139);
}

}  // namespace reference
