#pragma once

#include <cstdint>
#include <vector>

#include <clespan/fft/impl/grid.hpp>
#include <clespan/ops/layout.hpp>
#include <clespan/ops/transform.hpp>

#include "../geometry_reference.hpp"

namespace geometry {

/// The steps between Fourier transforms, which need no VkFFT themselves.
inline void run_spectra() {
  namespace detail = cle::detail;
  const auto values = row_of<float>({1, 2, 3, 4});
  const auto others = row_of<float>({2, 1, 0, 2});
  const detail::operation op("run_spectra", detail::ref_of(values));
  const detail::fourier_grid steps(op, cle::pixel_type::float32, {3});
  steps.multiply(detail::ref_of(values), detail::ref_of(others), true);
  CHECK(pulled(values) == std::vector<float>{4, 3, 8, -6});
  steps.divide(detail::ref_of(others), detail::ref_of(values));
  CHECK(first_difference(pulled(values), std::vector{0.5, 1.0 / 3, 0.0, 0.0}, 1e-6) == -1);
  const auto coverage = row_of<float>({1, 0.5, 1, 0});
  steps.correct(detail::ref_of(values), detail::ref_of(others), detail::ref_of(coverage), {}, 0.25,
                1);
  CHECK(first_difference(pulled(values), std::vector{0.8, 2.0 / 3, 0.0, 2.0}, 1e-6) == -1);
  const auto placed =
      steps.embed(detail::ref_of(others.region({0}, {1})), {1}, {cle::border::constant, 7});
  CHECK(detail::download<float>(op.line(), detail::box_of(placed, {0}, {3}, "test")) ==
        std::vector<float>{7, 2, 7});
}

inline void run_geometry() {
  const auto src = speckles(cle::shape{9, 9, 12});
  const grid in(src);
  CHECK(same(cle::transpose_xz(src),
             {{12, 9, 9}, [&](const voxel& at) { return in({at[2], at[1], at[0]}); }}));
  CHECK(same(cle::pad(src, {9, 10, 16}), {{9, 10, 16}, in}));
  CHECK(same(cle::pad(src, {10, 9, 13}), {{10, 9, 13}, in}));
  const auto list = row_of({8, 2, 99});
  CHECK(pulled(cle::read_values_from_positions(src, list.reshape(cle::shape{1, 3}))).at(0) ==
        in({8, 2, 11}));

  const auto small = speckles(cle::shape{5, 4, 6});
  CHECK(same(cle::translate(small, {0, 0.5, 1.25}, {.interpolation = cle::interpolation::cubic}),
             resampled(small, {5, 4, 6}, 3,
                       [](const point& p) { return point{p[0], p[1] - 0.5, p[2] - 1.25}; }),
             1e-4));
  run_spectra();
}

}  // namespace geometry
