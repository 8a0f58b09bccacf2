// VkFFT takes a CPU driver many seconds for each new shape, so most cases share one grid: 5 by 12.

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

#include <clespan/fft.hpp>

#include "geometry_reference.hpp"

using namespace geometry;

namespace {

grid half_spectrum(const grid& src) {
  return {{src.size[0], src.size[1], 2 * ((src.size[2] / 2) + 1)}, [&](const voxel& at) {
            const voxel frequency{at[0], at[1], at[2] / 2};
            std::complex<double> sum;
            for_each_voxel(src.size, [&](const voxel& from) {
              double turns = 0;
              for (std::size_t k = 0; k < 3; ++k) {
                turns +=
                    static_cast<double>(frequency[k] * from[k]) / static_cast<double>(src.size[k]);
              }
              sum += src(from) * std::polar(1.0, -2 * std::numbers::pi * turns);
            });
            return at[2] % 2 == 0 ? sum.real() : sum.imag();
          }};
}

/// Circular convolution, or correlation for a `sign` of -1.
grid convolved(const grid& src, const grid& kernel, int sign = 1) {
  return {src.size, [&](const voxel& at) {
            double sum = 0;
            for_each_voxel(kernel.size, [&](const voxel& tap) {
              voxel from{};
              for (std::size_t k = 0; k < 3; ++k) {
                const std::int64_t offset = tap[k] - ((kernel.size[k] - 1) / 2);
                from[k] = (at[k] - (sign * offset) + src.size[k]) % src.size[k];
              }
              sum += kernel(tap) * src(from);
            });
            return sum;
          }};
}

grid richardson_lucy_step(const grid& observed, const grid& psf, const grid& estimate) {
  const grid blurred = convolved(estimate, psf);
  const grid ratio(observed.size, [&](const voxel& at) { return observed(at) / blurred(at); });
  const grid correction = convolved(ratio, psf, -1);
  return {observed.size, [&](const voxel& at) { return estimate(at) * correction(at); }};
}

template <class T, std::size_t Rank>
void check_transforms(const cle::shape<Rank>& extents) {
  INFO(extents);
  const double precision = std::is_same_v<T, double> ? 1e-11 : 1e-3;
  const auto src = speckles<T>(extents);
  const auto spectrum = cle::fft(src);
  const grid expected = half_spectrum(src);
  CHECK(same(cle::ifft(spectrum, extents), src, precision));
  CHECK(same(spectrum, expected, precision * static_cast<double>(src.size())));
}

}  // namespace

TEST_CASE("fft gives the half spectrum, and ifft undoes it") {
  check_transforms<float>(cle::shape{5, 12});
  check_transforms<std::uint8_t>(cle::shape{5, 12});
  check_transforms<float>(cle::shape{1, 1});
  check_transforms<float>(cle::shape{1, 7});
  if (!support::full()) return;
  check_transforms<float>(cle::shape{3, 5, 7});
  check_transforms<float>(cle::shape{3, 1, 4});
  check_transforms<float>(cle::shape{6, 1});
  check_transforms<float>(cle::shape{17, 19});
  if (cle::default_device().info().supports_double) check_transforms<double>(cle::shape{10});
}

TEST_CASE("a row too long for one work-group is transformed") {
  if (!support::full()) SKIP("only under --full");
  const auto src = speckles(cle::shape{1 << 18});
  CHECK(same(cle::ifft(cle::fft(src), src.shape()), src, 1e-2));
}

TEST_CASE("grids have smooth extents, and long rows even ones") {
  using cle::detail::dims;
  CHECK(cle::detail::smooth_extents({1, 4725, 13}) == dims{1, 4725, 14});
  CHECK(cle::detail::smooth_extents({4725}) == dims{4800});
}

TEST_CASE("convolve_fft wraps around a grid of smooth extents") {
  auto src = speckles(cle::shape{5, 12});
  const auto kernel = speckles(cle::shape{2, 3}, 2);
  const grid expected = convolved(src, kernel);
  CHECK(same(cle::convolve_fft(src, kernel, {.correlate = true}), convolved(src, kernel, -1), 0.1));

  const grid narrow(src.region({0, 0}, {5, 11}));
  const grid wide = convolved({{1, 5, 12}, narrow}, kernel);
  CHECK(same(cle::convolve_fft(src.region({0, 0}, {5, 11}), kernel), {narrow.size, wide}, 0.1));

  cle::convolve_fft(src, kernel, src);
  CHECK(same(src, expected, 0.1));
}

TEST_CASE("deconvolve_fft is Richardson and Lucy's iteration") {
  const auto src = speckles(cle::shape{5, 12});
  const auto weights = row_of({0.1F, 0.4F, 0.05F, 0.2F, 0.15F, 0.1F});
  const auto psf = weights.reshape(cle::shape{2, 3});
  grid expected({1, 5, 12}, [](const voxel&) { return 1; });
  for (int i = 0; i < 3; ++i) expected = richardson_lucy_step(src, psf, expected);
  CHECK(same(cle::deconvolve_fft(src, psf, {.iterations = 3}), expected, 1e-2));

  const auto other = speckles(src.shape(), 3);
  const grid next = richardson_lucy_step(src, psf, other);
  const grid divisors(other);
  CHECK(same(cle::deconvolve_fft(
                 src, psf,
                 {.iterations = 1, .normalization = other.view(), .first_estimate = other.view()}),
             {next.size, [&](const voxel& at) { return next(at) / divisors(at); }}, 1e-3));

  // A lone peak's unit gradients point inward from its four sides: a divergence of -4.
  std::vector<float> flat(60, 1);
  flat[30] = 9;
  const auto row = cle::push(flat);
  const auto peak = row.reshape(src.shape());
  const grid smoothed(cle::deconvolve_fft(
      src, psf, {.iterations = 1, .regularization = 0.1, .first_estimate = peak}));
  const grid plain = richardson_lucy_step(src, psf, peak);
  CHECK(same(smoothed,
             {plain.size,
              [&](const voxel& at) {
                const auto distance = std::abs(at[1] - 2) + std::abs(at[2] - 6);
                return plain(at) / (distance == 0 ? 1.4 : distance == 1 ? 0.9 : 1);
              }},
             1e-2));
}

TEST_CASE("the frequency operations refuse what has no result") {
  auto src = speckles(cle::shape{5, 12});
  const auto tall = speckles(cle::shape{6, 1});
  REQUIRE_FAILS(cle::fft(src, src), cle::shape_error, "fft: dst has shape (5, 12)");
  REQUIRE_FAILS(cle::ifft(src, src.shape()), cle::shape_error, "ifft: src has shape (5, 12)");
  REQUIRE_FAILS(cle::convolve_fft(src, tall), cle::shape_error, "kernel has shape (6, 1)");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.iterations = -1}), cle::argument_error,
                "iterations is -1");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.regularization = -1}), cle::argument_error,
                "regularization is -1");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.normalization = tall.view()}), cle::shape_error,
                "normalization has shape (6, 1)");
}
