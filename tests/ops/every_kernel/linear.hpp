#pragma once

#include <vector>

#include <clespan/ops/filter.hpp>

#include "../reference.hpp"

namespace reference {

inline void run_linear() {
  auto flat = cle::create<float>(cle::shape{2, 17, 5});
  cle::set(flat, 3);
  const auto is_all = [](const auto& result, float value) {
    return pulled(result) == std::vector<float>(result.size(), value);
  };
  CHECK(is_all(
      cle::sobel(flat, 2,
                 {.borders = {cle::border::wrap, cle::border::mirror, cle::border::nearest}}),
      0));
  // Even numbers of taps, with and without differences.
  CHECK(is_all(cle::uniform_filter(flat, 2), 3));
  CHECK(is_all(cle::correlate1d(flat, {1, -3, 1, 1}, 2, 1), 0));
  CHECK(is_all(cle::correlate1d(flat, {1, -3, 1, 1}, 1, -2), 0));
  CHECK(is_all(cle::maximum_filter(flat, cle::shape{1, 4, 2}, {0, 1, -1}), 3));
}

}  // namespace reference
