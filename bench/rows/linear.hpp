#pragma once

// Origins, single axes and mixed borders. linear_rows.py has the same rows for the peers.

#include <cstddef>
#include <memory>
#include <vector>

#include "cells.hpp"

namespace bench {

/// 1, 2, 3 and so on, scaled to sum to 1.
inline std::vector<double> rising_weights(std::size_t count) {
  std::vector<double> weights;
  for (std::size_t k = 1; k <= count; ++k)
    weights.push_back(static_cast<double>(2 * k) / static_cast<double>(count * (count + 1)));
  return weights;
}

/// Calls `visit(name, work)` for each row.
template <class Visit>
void for_linear_rows(const cell_inputs& in, const Visit& visit) {
  using enum cle::border;
  const auto slab = std::make_shared<cle::device_array<float, 3>>(cle::copy<float>(*in.slab));
  const auto kernel = std::make_shared<cle::device_array<float, 2>>(
      cle::copy<float>(cle::push(cle::mdspan(rising_weights(42).data(), 6, 7))));
  const std::vector<double> odd = rising_weights(17);
  const std::vector<double> even = rising_weights(16);
  visit("linear_correlate", [&in, kernel] { return cle::correlate(in.floats, *kernel, {1, -2}); });
  visit("linear_correlate1d_x", [slab, odd] { return cle::correlate1d(*slab, odd, 2); });
  visit("linear_correlate1d_z", [slab, odd] { return cle::correlate1d(*slab, odd, 0); });
  visit("linear_convolve1d_y", [slab, even] { return cle::convolve1d(*slab, even, 1, 3); });
  visit("linear_gaussian1d", [slab] { return cle::gaussian_filter1d(*slab, 2, 1, 1); });
  visit("linear_truncate", [slab] { return cle::gaussian_blur(*slab, 2, {.truncate = 3}); });
  visit("linear_borders",
        [slab] { return cle::gaussian_blur(*slab, 2, {.borders = {nearest, reflect, wrap}}); });
  visit("linear_laplace", [slab] { return cle::gaussian_laplace(*slab, 2); });
  visit("linear_magnitude", [slab] { return cle::gaussian_gradient_magnitude(*slab, 2); });
  visit("linear_sobel", [slab] { return cle::sobel(*slab, 0); });
  visit("linear_prewitt", [&in] { return cle::prewitt(in.floats, 1); });
  visit("linear_uniform", [slab] { return cle::uniform_filter(*slab, 8); });
  visit("linear_uniform1d", [slab] { return cle::uniform_filter1d(*slab, 20, 2); });
  visit("linear_minimum1d", [&in] { return cle::minimum_filter1d(*in.slab, 20, 1); });
  visit("linear_maximum1d", [&in] { return cle::maximum_filter1d(*in.slab, 20, 2); });
}

}  // namespace bench
