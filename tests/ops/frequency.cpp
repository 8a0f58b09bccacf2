// VkFFT takes a CPU driver many seconds for each new shape, so most cases share one of two grids:
// 5 by 12, and 64 by 64.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

#include <clespan/expr/operators.hpp>
#include <clespan/fft.hpp>
#include <clespan/fft/impl/grid.hpp>
#include <clespan/ops/filter.hpp>
#include <clespan/ops/registration.hpp>

#include "geometry_reference.hpp"
#include "registration_scenes.hpp"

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

/// The greatest error along any axis, for two crops of one scene.
template <std::size_t Rank>
double shift_error(const cle::shape<Rank>& extents, const std::array<double, Rank>& shift,
                   scenes::look look) {
  const auto reference = scenes::crop(extents, {}, look);
  ++look.exposure;
  const auto found = cle::phase_cross_correlation(cle::push(reference),
                                                  cle::push(scenes::crop(extents, shift, look)));
  double error = 0;
  for (std::size_t k = 0; k < Rank; ++k)
    error = std::max(error, std::abs(found.shift[k] - shift[k]));
  return error;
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

TEST_CASE("the shift of real crops is found to a fraction of a pixel") {
  const cle::shape size{64, 64};
  for (const double grain : {1.0, 4.0}) {
    INFO(grain);
    CHECK(shift_error(size, {0.4, -0.3}, {.grain = grain}) < 0.011);
    CHECK(shift_error(size, {-7.5, 12.25}, {.grain = grain, .offset = 65000}) < 0.011);
    CHECK(shift_error(size, {5.3, -9.6}, {.grain = grain, .noise = 0.3}) < 0.15);
  }
  CHECK(shift_error(size, {2.3, 48.6}, {}) < 0.011);  // more than half the width
  CHECK(shift_error(cle::shape{64, 1, 64}, {3.3, 0, -4.1}, {}) < 0.011);
  if (!support::full()) return;
  CHECK(shift_error(cle::shape{23, 41, 37}, {2.7, -5.2, 6.4}, {}) < 0.011);
  CHECK(shift_error(cle::shape{6, 64, 64}, {0.7, -5.2, 6.4}, {}) < 0.05);
  CHECK(shift_error(cle::shape{300, 257}, {-31.4, 100.5}, {}) < 0.011);
  CHECK(shift_error(cle::shape{500}, {17.3}, {}) < 0.011);
}

TEST_CASE("a shift survives gain and gaps, and says how well it fits") {
  const cle::shape size{64, 64};
  const auto reference = cle::push(scenes::crop(size, {}, {}));
  auto pixels = scenes::crop(size, {3.3, -6.6}, {});
  for (float& pixel : pixels) pixel = (pixel * 1e6F) + 5e6F;
  pixels(20, 20) = NAN;
  pixels(40, 9) = INFINITY;
  const auto moving = cle::push(pixels);
  const auto found = cle::phase_cross_correlation(reference, moving);
  CHECK(first_difference(found.shift, std::array{3.3, -6.6}, 0.011) == -1);
  CHECK(found.correlation > 0.999);
  CHECK(cle::phase_cross_correlation(reference, moving, {.upsample_factor = 1}).shift ==
        std::array{3.0, -7.0});
  CHECK(cle::phase_cross_correlation(reference, moving, {.overlap_ratio = 1}).shift ==
        std::array{0.0, 0.0});
  CHECK(cle::phase_cross_correlation(reference, speckles(size)).correlation < 0.6);

  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (i % 37 == 0 || i / 64 % 9 == 4) pixels[i] = NAN;  // dead pixels and lines
  }
  const auto riddled = cle::phase_cross_correlation(reference, cle::push(pixels));
  CHECK(first_difference(riddled.shift, std::array{3.3, -6.6}, 0.05) == -1);

  std::ranges::fill(pixels, 7.F);
  const auto flat = cle::phase_cross_correlation(reference, cle::push(pixels));
  CHECK(flat.shift == std::array{0.0, 0.0});
  CHECK(flat.correlation == 0);
}

TEST_CASE("match_template_fft is match_template, with an offset, a flat part and a gap") {
  auto pixels = scenes::crop(cle::shape{64, 64}, {}, {.offset = 65000});
  std::fill_n(pixels.begin(), 25 * 64, 65000.F);
  pixels(60, 3) = NAN;
  const auto image = cle::push(pixels);
  const auto pattern = image.region({30, 20}, {20, 31});
  CHECK(same(cle::match_template_fft(image, pattern), cle::match_template(image, pattern), 1e-4));
  const auto part = image.region({19, 0}, {45, 34});
  CHECK(same(cle::match_template_fft(part, pattern, {.pad_input = true}),
             cle::match_template(part, pattern, {.pad_input = true}), 1e-4));
}

TEST_CASE("wiener restores a crop up to its edge") {
  // A smear to one side, which neither a mirror nor a repeated edge can stand in for.
  auto smear = support::random_pixels<float>(cle::shape{9, 9}, 0, 0, 0);
  for (std::size_t k = 3; k < 9; ++k) smear(k, k) = 1.F / 6;
  const auto psf = cle::push(smear);
  const auto scene = cle::push(scenes::crop(cle::shape{64, 64}, {}, {.grain = 2, .offset = 65000}));
  const auto blurred = cle::convolve(scene, psf);
  const auto error = [](const grid& found, const grid& truth) {
    double squares = 0;
    for (std::size_t i = 0; i < found.values.size(); ++i)
      squares += std::pow(found.values[i] - truth.values[i], 2);
    return std::sqrt(squares / static_cast<double>(found.values.size()));
  };
  const auto seen = blurred.region({9, 9}, {46, 46});
  const grid truth(scene.region({9, 9}, {46, 46}));
  const double fitted = error(cle::wiener(seen, psf, 0.001), truth);
  CHECK(fitted < error(seen, truth) / 3);
  CHECK(fitted < error(cle::wiener(seen, psf, 0.001, {.edge_iterations = 0}), truth) / 2);

  const auto flat = cle::push(support::random_pixels<float>(seen.shape(), 0, 65000, 65000));
  CHECK(same(cle::wiener(flat, psf, 0.001), flat));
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
  REQUIRE_FAILS(cle::wiener(src, src, NAN), cle::argument_error, "balance is nan");
  REQUIRE_FAILS(cle::wiener(src, src, 1, {.edge_iterations = -1}), cle::argument_error,
                "edge_iterations is -1");
  REQUIRE_FAILS(cle::wiener(src, tall, 1, {.periodic = true}), cle::shape_error,
                "psf of shape (6, 1) does not fit");
  REQUIRE_FAILS(cle::wiener(row_of<float>({1, NAN}), row_of<float>({1}), 1), cle::argument_error,
                "not finite");
  REQUIRE_FAILS(cle::phase_cross_correlation(src, tall), cle::shape_error,
                "moving has shape (6, 1)");
  REQUIRE_FAILS(cle::phase_cross_correlation(src, src, {.upsample_factor = 0}), cle::argument_error,
                "upsample_factor is 0");
  REQUIRE_FAILS(cle::phase_cross_correlation(src, src, {.overlap_ratio = 2}), cle::argument_error,
                "overlap_ratio is 2");
}
