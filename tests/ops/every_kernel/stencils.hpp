#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <clespan/ops/morphology.hpp>
#include <clespan/runtime/device_state.hpp>

#include "../neighborhood.hpp"

namespace reference {

inline void run_stencils() {
  using local::agree;
  constexpr auto sphere = cle::connectivity::sphere;

  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{2, 3, 7}, 1, 0, 255);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const auto ball = local::footprint({1, 3, 3}, sphere);
  CHECK(
      agree(cle::median(src, {0, 1, 1}), local::filter(in, local::box({0, 1, 1}), local::median)));
  CHECK(
      agree(cle::median(src, {1, 0, 2}), local::filter(in, local::box({1, 0, 2}), local::median)));
  CHECK(agree(cle::mode(src, {0, 0, 1}),
              local::filter(in, local::box({0, 0, 1}), local::mode, local::outside_is_nan)));
  CHECK(agree(cle::maximum_filter(src, {1, 2, 3}),
              local::filter(in, local::box({1, 2, 3}), local::greatest)));
  const auto wide = support::random_pixels<std::uint8_t>(cle::shape{2, 6, 16}, 1, 0, 255);
  CHECK(agree(cle::minimum_filter(cle::push(wide), {0, 1, 5}),
              local::filter(local::image::of(wide), local::box({0, 1, 5}), local::least)));
  for (const point& r : {point{0, 1, 0}, point{1, 1, 2}}) {
    CHECK(agree(cle::minimum_filter(src, r), local::filter(in, local::box(r), local::least)));
  }
  CHECK(agree(cle::variance_filter(src, {1, 3, 3}, sphere),
              local::filter(in, ball, local::variance), 0.05));
  CHECK(agree(cle::sobel(cle::push<std::int32_t>(pixels)), as_doubles(cle::pull(cle::sobel(src))),
              1e-3));
  CHECK(agree(cle::clahe(src, {2, 0.1, 0, 255}), local::clahe(in, 2, 0.1, 0, 255), 1e-3));

  const auto row = row_of<float>({0, 3, 4, 0, 0});
  const auto pair = row_of<float>({3, 4});
  CHECK(agree(cle::convolve(row, pair), {9, 24, 16, 0, 0}));
  CHECK(
      agree(cle::local_cross_correlation(row, pair), {local::nan, 0.8, 1, 0.6, local::nan}, 1e-6));
  CHECK(agree(cle::dilation(row, pair), {0, 3, 4, 4, 0}));
  CHECK(agree(cle::gradient_x(row), {3, 2, -1.5, -2, 0}));

  CHECK(agree(cle::laplace(row), {-3, 2, 5, -4, 0}));
  CHECK(agree(cle::hessian_eigenvalues(row)[0], {3, -2, -5, 4, 0}));
  CHECK(agree(cle::binary_dilate(row, 1), {1, 1, 1, 1, 0}));
  CHECK(agree(cle::binary_edge_detection(row), {0, 1, 1, 0, 0}));
  CHECK(agree(cle::binary_infsup(row), {0, 1, 1, 0, 0}));
  CHECK(agree(cle::detect_maxima(row), {0, 0, 1, 0, 0}));
  CHECK(agree(cle::detect_minima(row), {1, 0, 0, 1, 0}));
  bool changed = false;
  CHECK(
      agree(cle::onlyzero_overwrite_maximum(row, sphere, {.changed = &changed}), {3, 3, 4, 4, 0}));
  CHECK(changed);
}

/// The kernels of large images.
inline void run_specialised() {
  using local::agree;
  constexpr auto sphere = cle::connectivity::sphere;
  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{1, 45, 61}, 1, 0, 255);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  auto& least = cle::detail::device_of(src.stream()).tuning.specialised_pixels;
  const std::size_t usual = std::exchange(least, 0);
  for (const point& r : {point{0, 1, 2}, point{0, 2, 4}}) {
    CHECK(agree(cle::median(src, r, sphere),
                local::filter(in, local::footprint(r, sphere), local::median)));
  }
  CHECK(agree(cle::maximum_filter(src, {0, 2, 3}, sphere),
              local::filter(in, local::footprint({0, 2, 3}, sphere), local::greatest)));
  const auto line = support::random_pixels<std::uint8_t>(cle::shape{1, 1, 300}, 3);
  CHECK(agree(cle::gaussian_blur(cle::push(line), 64),
              gaussian(as_doubles(line), line.shape(), {0, 0, 64}), 2e-3));
  const auto cube = support::random_pixels<std::uint8_t>(cle::shape{5, 6, 7}, 3);
  CHECK(agree(cle::gaussian_blur(cle::push(cube), 0.5),
              gaussian(as_doubles(cube), cube.shape(), {0.5, 0.5, 0.5}), 2e-4));
  const std::array<float, 2> pair{3, 4};
  CHECK(agree(cle::convolve(src, cle::push(cle::mdspan(pair.data(), 1, 1, 2))),
              local::weighted(in, local::covered_by({1, 1, 2}, -1), {3, 4})));
  least = usual;
}

}  // namespace reference
