#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

#include <clespan/fft.hpp>

#include "neighborhood.hpp"
#include "registration.hpp"
#include "row.hpp"

namespace cases {
namespace {

// VkFFT takes a CPU driver many seconds for each new shape, so most rows share one grid: 5 by 12.
template <std::ptrdiff_t Height, std::ptrdiff_t Width>
constexpr input<float, 2> small{[](const scene& s) {
                                  return noise(s.is_benchmark ? s.extents : point{1, Height, Width},
                                               s.seed);
                                },
                                role::intensity, 1, 100};
constexpr input<float, 2> weights{[](const scene& s) { return noise({1, 3, 3}, s.seed); },
                                  role::intensity, 0.1, 1};

image half_spectrum(const image& a) {
  return generate({1, a.extents[1], 2 * ((a.extents[2] / 2) + 1)}, [&](const point& at) {
    const point frequency{0, at[1], at[2] / 2};
    std::complex<double> total;
    for (const point& p : a.points()) {
      double turns = 0;
      for (std::size_t k = 1; k < 3; ++k)
        turns += static_cast<double>(frequency[k] * p[k]) / static_cast<double>(a.extents[k]);
      total += a[p] * std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    return at[2] % 2 == 0 ? total.real() : total.imag();
  });
}

/// Richardson and Lucy's iteration, where pixel j of a 3 by 3 `psf` takes light from p + 2 - j of
/// an estimate that is one pixel wider on each side, to pixel p of `a`.
image deconvolved(const image& a, const image& psf, int steps) {
  image estimate(plus(a.extents, {0, 2, 2}), mean(a.pixels));
  const auto source = [](const point& p, const point& j) { return minus(plus(p, {0, 2, 2}), j); };
  for (int step = 0; step < steps; ++step) {
    image correction(estimate.extents, 0.0);
    image coverage = correction;
    for (const point& p : a.points()) {
      double blurred = 0;
      for (const point& j : psf.points()) blurred += psf[j] * estimate[source(p, j)];
      for (const point& j : psf.points()) {
        correction[source(p, j)] += psf[j] * a[p] / (blurred / sum(psf.pixels));
        coverage[source(p, j)] += psf[j];
      }
    }
    for (const point& p : estimate.points()) estimate[p] *= correction[p] / coverage[p];
  }
  return generate(a.extents, [&](const point& p) { return estimate[plus(p, {0, 1, 1})]; });
}

/// Solves the normal equations of a periodic image, by steps down their gradient.
image wiener_restored(const image& a, const image& psf, double balance) {
  const edge wrap{edge::wrap};
  const image unit = each_pixel(psf, [&](double weight) { return weight / sum(psf.pixels); });
  const image laplacian({1, 3, 3}, {0, 1, 0, 1, -4, 1, 0, 1, 0});
  image estimate = a;
  for (int step = 0; step < 400; ++step) {
    const image blurred = correlated(estimate, flipped(unit, {true, true, true}), wrap);
    const image misfit = correlated(each_pixel(blurred, a, std::minus()), unit, wrap);
    const image rough = correlated(correlated(estimate, laplacian, wrap), laplacian, wrap);
    for (const point& p : a.points())
      estimate[p] -= (misfit[p] + (balance * rough[p])) / (1 + (64 * balance));
  }
  return estimate;
}

/// Crops of one noisy scene, each a few pixels from the last.
constexpr input<any, 2> crop{
    [](const scene& s) {
      const point size = s.is_benchmark ? s.extents : point{1, 64, 64};
      const image all = noise(plus(size, {0, 8, 8}), 1);
      const point corner = s.seed % 2 == 0 ? point{0, 1, 7} : point{0, 4, 2};
      return generate(size, [&](const point& p) { return all[plus(p, corner)]; });
    },
    role::intensity, 1, 100};

/// The whole shift within 8 pixels at which the middle of `a` differs least from `b`.
numbers nearest_shift(const image& a, const image& b) {
  const image misfit = generate({1, 17, 17}, [&](const point& shift) {
    double total = 0;
    for (const point& p : image({1, 8, 8}, 0.0).points())
      total += std::abs(a[plus(p, {0, 20, 20})] - b[minus(plus(p, {0, 28, 28}), shift)]);
    return total;
  });
  const point best = misfit.point_at(
      static_cast<std::size_t>(std::ranges::min_element(misfit.pixels) - misfit.pixels.begin()));
  return {static_cast<double>(best[1] - 8), static_cast<double>(best[2] - 8)};
}

constexpr auto whole = small<5, 12>;
constexpr auto inner = small<3, 10>;

FAMILY(fft) {
  ROW_2D("fft", (whole), cle::fft(a, dst...))
      .REFERENCE(half_spectrum(a))
      .tolerance(1e-5)
      .whole_image()
      .sees_every_axis()
      .python("cle.fft.fft(a)");
  ROW_2D("ifft", (whole), cle::ifft(cle::fft(a), dst..., a.shape()))
      .EACH_PIXEL(a)
      .tolerance(1e-5)
      .whole_image()
      .sees_every_axis()
      .python("cle.fft.ifft(cle.fft.fft(a), cle.create(a.shape))");
  ROW_2D("convolve_fft", (inner, weights), cle::convolve_fft(a, b, dst...))
      .REFERENCE(correlated(a, flipped(b, {true, true, true})))
      .tolerance(1e-5)
      .python("ndimage.convolve(a, b, mode='nearest')")
      .differs("Edges in FFT filters")
      .timed_against("cle.fft.convolve(a, b)");
  ROW_2D("convolve_fft:correlate", (inner, weights),
         cle::convolve_fft(a, b, dst..., {.correlate = true}))
      .REFERENCE(correlated(a, b))
      .tolerance(1e-5)
      .python("ndimage.correlate(a, b, mode='nearest')")
      .differs("Edges in FFT filters");
  ROW_2D("deconvolve_fft", (inner, weights), cle::deconvolve_fft(a, b, dst..., {.iterations = 5}))
      .REFERENCE(deconvolved(a, b, 5))
      .tolerance(1e-4)
      .whole_image()
      .python("deconvolved(a, b, 5)")
      .differs("Edges in FFT filters")
      .timed_against("cle.fft.deconvolve(a, b, iteration=5)");
  ROW_2D("wiener", (whole, weights), cle::wiener(a, b, dst..., 0.05, {.periodic = true}))
      .REFERENCE(wiener_restored(a, b, 0.05))
      .tolerance(1e-4)
      .whole_image()
      .python("skimage.restoration.wiener(a, b / b.sum(), 0.05, clip=False)");
  ROW_2D("match_template_fft", (whole, weights), cle::match_template_fft(a, b, dst...))
      .REFERENCE(matched(a, b))
      .tolerance(1e-4)
      .whole_image()
      .python("skimage.feature.match_template(a.astype(float), b.astype(float))");
  ROW_2D("phase_cross_correlation", (crop, crop), cle::phase_cross_correlation(a, b).shift)
      .REFERENCE(nearest_shift(a, b))
      .whole_image()
      .python("skimage.registration.phase_cross_correlation(a, b)[0]");
}

}  // namespace
}  // namespace cases
