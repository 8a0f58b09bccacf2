// VkFFT takes a CPU driver many seconds for each new shape, so most cases share one grid: 5 by 12.

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

#include <clespan/expr/operators.hpp>
#include <clespan/fft.hpp>
#include <clespan/fft/impl/grid.hpp>
#include <clespan/ops/filter.hpp>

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

TEST_CASE("convolve_fft is convolve, at the edge and around a NaN too") {
  auto pixels = support::random_pixels<float>(cle::shape{3, 10}, 1, 1, 100);
  pixels(0, 7) = NAN;
  const auto src = cle::push(pixels);
  const auto kernel = speckles(cle::shape{2, 3}, 2);
  for (const auto mode : {cle::border::nearest, cle::border::wrap, cle::border::constant}) {
    CHECK(same(cle::convolve_fft(src, kernel, {.border = mode, .constant = 7}),
               cle::convolve(src, kernel, {mode, 7}), 0.1));
  }
}

TEST_CASE("deconvolving keeps a flat image flat, whatever its size and gaps") {
  const auto check = [](const cle::shape<2>& extents, const cle::shape<2>& psf_extents) {
    auto pixels = support::random_pixels<float>(extents, 1);
    std::ranges::fill(pixels, 100.F);
    pixels[0] = NAN;
    const grid found(
        cle::deconvolve_fft(cle::push(pixels), speckles(psf_extents), {.iterations = 30}));
    CHECK(same(found, {found.size, [](const voxel&) { return 100; }}, 0.05));
  };
  check({3, 10}, {3, 3});
  check({3, 2}, {3, 11});
  if (!support::full()) return;
  check({31, 31}, {7, 7});
  check({33, 33}, {7, 7});
}

TEST_CASE("deconvolving in tiles is within a hundredth of the brightest pixel") {
  const auto check = [](const auto& extents, const auto& psf_extents, int iterations,
                        const std::vector<std::size_t>& tile) {
    auto point = support::random_pixels<float>(psf_extents, 0, 0, 0);
    point[point.size() / 2] = 1;
    const auto psf = cle::gaussian_blur(cle::push(point), static_cast<double>(psf_extents[0]) / 6);
    const auto noise = cle::push(support::random_pixels<float>(extents, 1, 0, 100));
    const auto image =
        cle::evaluate(cle::convolve(cle::where(noise > 95, 1000.F, 10.F), psf) + (noise / 50));
    const auto expected = cle::deconvolve_fft(image, psf, {.iterations = iterations});
    const cle::tiled_volume volume(cle::pull(image),
                                   {.largest_tile = tile, .working_bytes_per_pixel = 400});
    const auto found =
        cle::push(cle::pull(cle::deconvolve_fft(volume, psf, {.iterations = iterations})));
    const float brightest = cle::maximum_of_all_pixels(expected);
    CHECK(cle::maximum_of_all_pixels(cle::absolute(found - expected)) <= brightest / 100);
    CHECK(cle::maximum_of_all_pixels(cle::absolute(image - expected)) > brightest / 10);
  };
  check(cle::shape{3, 40}, cle::shape{3, 3}, 30, {3, 20});
  if (!support::full()) return;
  check(cle::shape{120, 120}, cle::shape{13, 13}, 100, {60, 60});
  check(cle::shape{48, 48, 48}, cle::shape{7, 7, 7}, 100, {24, 24, 24});
}

TEST_CASE("the options of deconvolve_fft change each step") {
  const auto src = speckles(cle::shape{3, 10});
  const auto psf = speckles(cle::shape{2, 3}, 2);
  const auto other = speckles(src.shape(), 3);
  const grid next(cle::deconvolve_fft(src, psf, {.iterations = 1, .first_estimate = other.view()}));
  const grid divisors(other);
  CHECK(same(cle::deconvolve_fft(src, psf, {.iterations = 0, .first_estimate = other.view()}),
             other));
  CHECK(same(cle::deconvolve_fft(
                 src, psf,
                 {.iterations = 1, .normalization = other.view(), .first_estimate = other.view()}),
             {next.size, [&](const voxel& at) { return next(at) / divisors(at); }}, 1e-3));

  // A lone peak's unit gradients point inward from its four sides: a divergence of -4.
  std::vector<float> flat(30, 1);
  flat[15] = 9;
  const auto row = cle::push(flat);
  const auto peak = row.reshape(src.shape());
  const grid smoothed(cle::deconvolve_fft(
      src, psf, {.iterations = 1, .regularization = 0.1, .first_estimate = peak}));
  const grid plain(cle::deconvolve_fft(src, psf, {.iterations = 1, .first_estimate = peak}));
  CHECK(same(smoothed,
             {plain.size,
              [&](const voxel& at) {
                const auto distance = std::abs(at[1] - 1) + std::abs(at[2] - 5);
                return plain(at) / (distance == 0 ? 1.4 : distance == 1 ? 0.9 : 1);
              }},
             1e-2));
}

TEST_CASE("the frequency operations refuse what has no result") {
  auto src = speckles(cle::shape{5, 12});
  const auto tall = speckles(cle::shape{6, 1});
  REQUIRE_FAILS(cle::fft(src, src), cle::shape_error, "fft: dst has shape (5, 12)");
  REQUIRE_FAILS(cle::ifft(src, src.shape()), cle::shape_error, "ifft: src has shape (5, 12)");
  REQUIRE_FAILS(cle::convolve_fft(src, tall.region({}, {0, 1})), cle::shape_error,
                "kernel of shape (0, 1) has no pixels");
  REQUIRE_FAILS(cle::deconvolve_fft(src, tall * 0), cle::argument_error, "psf sums to 0");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.iterations = -1}), cle::argument_error,
                "iterations is -1");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.regularization = -1}), cle::argument_error,
                "regularization is -1");
  REQUIRE_FAILS(cle::deconvolve_fft(src, src, {.normalization = tall.view()}), cle::shape_error,
                "normalization has shape (6, 1)");
}
