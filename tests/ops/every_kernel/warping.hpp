#pragma once

#include <cmath>
#include <vector>

#include <clespan/ops/transform.hpp>

#include "ops/geometry_reference.hpp"

namespace geometry {

inline void run_warping() {
  const auto plane = speckles(cle::shape{5, 6});
  std::vector<float> moves(2 * plane.size(), 0.25);
  moves[0] = NAN;
  moves[1] = -1e30F;
  grid expected = resampled(plane, {1, 5, 6}, 1,
                            [](const point& p) { return point{p[0], p[1] + 0.25, p[2] + 0.25}; });
  expected.values[0] = expected.values[1] = 0;
  CHECK(same(cle::warp(plane, cle::push(cle::mdspan(moves.data(), 2, 5, 6))), expected, 1e-4));

  // The blocks of the second are large enough for a group's items to share.
  const std::vector<float> flat(std::size_t{33} * 35, 3);
  const auto threes = cle::push(cle::mdspan(flat.data(), 33, 35));
  CHECK(pulled(cle::downscale_local_mean(threes, 8)) == std::vector<float>(25, 3));
  CHECK(pulled(cle::downscale_local_mean(threes, 33)) == std::vector<float>(2, 3));
}

}  // namespace geometry
