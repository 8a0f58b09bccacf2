#pragma once

#include <cstdint>
#include <vector>

#include "../reference.hpp"

namespace reference {

inline void run_expressions() {
  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{3, 401}, 1);
  const auto rows = cle::push(pixels);
  std::vector<std::int64_t> expected(pixels.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    expected[i] = (pixels.data()[i] - pixels.data()[i % 401]) * std::int64_t{-3};
  }
  CHECK(pulled(cle::evaluate((rows - rows.slice(0, 0)) * std::int64_t{-3})) == expected);

  const auto points = row_of<float>({2, 7, -1, 8, 2, 9});
  CHECK(pulled(cle::write_values_to_positions<1>(points.reshape(cle::shape{3, 2}))) ==
        std::vector<float>{0, 0, 9});
  CHECK(pulled(cle::artificial_tissue(cle::shape{7}, 4, 0)) ==
        std::vector<std::uint32_t>{1, 1, 2, 2, 2, 2, 2});
}

}  // namespace reference
