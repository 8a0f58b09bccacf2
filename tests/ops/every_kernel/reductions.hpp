#pragma once

#include <cstdint>
#include <vector>

#include <clespan/ops/matrix.hpp>
#include <clespan/ops/projection.hpp>
#include <clespan/ops/reduce.hpp>
#include <clespan/ops/threshold.hpp>

#include "ops/reference.hpp"

namespace reference {

inline void run_projections() {
  std::vector<std::int32_t> ramp(16800);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<std::int32_t>(i);
  const auto src = cle::push(ramp);
  CHECK(cle::sum_of_all_pixels(src) == 16800 * 16799 / 2);
  CHECK(cle::percentile(src.region({0}, {101}), 25) == 25);
  CHECK(pulled(cle::maximum_y_projection(src.reshape(cle::shape{4200, 4}))) ==
        std::vector<std::int32_t>{16796, 16797, 16798, 16799});
  const auto stack = src.region({0}, {594}).reshape(cle::shape{2, 99, 3});
  CHECK(pulled(cle::maximum_y_projection(stack)) ==
        std::vector<std::int32_t>{294, 295, 296, 591, 592, 593});

  const auto row = row_of<std::uint8_t>({5, 5, 5, 5, 0, 9, 20, 30});
  CHECK(pulled(cle::extended_depth_of_focus_sobel_projection(
            row.reshape(cle::shape{2, 2, 2}), 0)) == std::vector<std::uint8_t>{0, 9, 20, 30});
  const auto square = src.region({0}, {4}).reshape(cle::shape{2, 2});
  CHECK(pulled(cle::multiply_matrix(square, square)) == std::vector<float>{2, 3, 6, 11});

  const auto edge = row_of<std::uint8_t>({0, 0, 0, 9, 9, 9, 9, 9, 9, 9});
  CHECK(pulled(cle::morphological_chan_vese(edge, {.num_iter = 2})) ==
        std::vector<std::uint8_t>{0, 0, 0, 1, 1, 1, 1, 1, 1, 1});
  const auto halves = row_of<std::uint8_t>({0, 0, 0, 0, 0, 9, 9, 9, 0, 0, 0, 0, 0, 9, 9, 9});
  const auto plane = halves.reshape(cle::shape{2, 8});
  // Smoothing takes the four corners of the bright part.
  CHECK(cle::sum_of_all_pixels(cle::morphological_chan_vese(plane, {.num_iter = 1})) == 2);
  CHECK(cle::threshold_otsu_value(src) == 8397);  // as scikit-image, which rounds near ties
  CHECK(pulled(cle::threshold_otsu(row_of<float>({1, 2, 9}))) ==
        std::vector<std::uint8_t>{0, 0, 1});
}

}  // namespace reference
