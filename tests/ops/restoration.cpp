#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/ops/pointwise.hpp>
#include <clespan/ops/restoration.hpp>

#include "support/support.hpp"

namespace {

using volume = cle::device_array<float, 3>;
using pixels = cle::host_array<float, 3>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr cle::shape<3> plane{1, 45, 43};
constexpr cle::shape<3> stack{9, 14, 21};

/// A step of 100 down the middle, with Gaussian noise in whole numbers.
pixels step_edge(const cle::shape<3>& extents, double noise, float offset = 0, float scale = 1) {
  std::mt19937 engine(static_cast<unsigned>(extents[0]));
  std::normal_distribution<double> draw;
  pixels image(extents);
  for (std::size_t i = 0; i < image.size(); ++i) {
    const double level = i % extents[2] < extents[2] / 2 ? 0 : 100;
    image[i] = offset + (scale * static_cast<float>(level + std::round(noise * draw(engine))));
  }
  return image;
}

/// The mean rise between the two columns at the step.
double step_height(const pixels& image) {
  const std::size_t width = image.extent(2);
  double total = 0;
  for (std::size_t i = width / 2; i < image.size(); i += width) total += image[i] - image[i - 1];
  return total * static_cast<double>(width) / static_cast<double>(image.size());
}

/// NaN if any difference is.
double furthest(const pixels& a, const pixels& b, double offset = 0, double scale = 1) {
  double most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double apart = std::abs(((a[i] - offset) / scale) - b[i]);
    if (apart > most || std::isnan(apart)) most = apart;
  }
  return most;
}

struct denoiser {
  std::string name;
  double gain;  // in decibels, at least
  std::function<volume(const volume&)> run;

  pixels operator()(const pixels& image) const { return cle::pull(run(cle::push(image))); }
};

/// With their defaults, but for a smaller search in stacks.
std::vector<denoiser> denoisers() {
  return {{"total variation", 8, [](const volume& a) { return cle::denoise_tv_chambolle(a); }},
          {"non-local means", 8,
           [](const volume& a) {
             return a.extent(0) == 1
                        ? cle::denoise_nl_means(a)
                        : cle::denoise_nl_means(a, {.patch_size = 3, .patch_distance = 2});
           }},
          {"bilateral", 5, [](const volume& a) { return cle::denoise_bilateral(a); }},
          {"diffusion", 5, [](const volume& a) { return cle::gradient_anisotropic_diffusion(a); }},
          {"Kuwahara", 3, [](const volume& a) { return cle::kuwahara_filter(a); }}};
}

TEST_CASE("each denoiser comes nearer to the truth with its defaults, and keeps a step") {
  for (const cle::shape<3>& extents : {plane, stack}) {
    const volume truth = cle::push(step_edge(extents, 0));
    const volume noisy = cle::push(step_edge(extents, 8));
    for (const denoiser& each : denoisers()) {
      CAPTURE(each.name, extents[0]);
      const volume result = each.run(noisy);
      CHECK(cle::peak_signal_noise_ratio(truth, result) >
            cle::peak_signal_noise_ratio(truth, noisy) + each.gain);
      CHECK(cle::structural_similarity(truth, result) > cle::structural_similarity(truth, noisy));
      CHECK(step_height(cle::pull(result)) > 85);
    }
  }
}

TEST_CASE("the defaults suit any offset and unit of grey levels") {
  for (const denoiser& each : denoisers()) {
    CAPTURE(each.name);
    const pixels usual = each(step_edge(plane, 3));
    CHECK(furthest(each(step_edge(plane, 3, 65000)), usual, 65000) < 0.003);
    for (const float scale : {0x1p-30F, 0x1p30F})
      CHECK(furthest(each(step_edge(plane, 3, 0, scale)), usual, 0, scale) < 1e-4);
    const pixels flat = step_edge(plane, 0, 0.1F, 0);
    CHECK(furthest(each(flat), flat) == 0);
  }
}

TEST_CASE("NaN and infinity stay where they are, and the rest is still denoised") {
  const volume truth = cle::push(step_edge(plane, 0));
  pixels spoilt = step_edge(plane, 8);
  const double before = cle::peak_signal_noise_ratio(truth, cle::push(spoilt));
  spoilt[300] = not_a_number;
  spoilt[1000] = infinity;
  for (const denoiser& each : denoisers()) {
    CAPTURE(each.name);
    pixels result = each(spoilt);
    CHECK(std::isnan(result[300]));
    CHECK(result[1000] == infinity);
    CHECK(std::ranges::count_if(result, [](float v) { return !std::isfinite(v); }) == 2);
    result[1000] = not_a_number;
    CHECK(cle::peak_signal_noise_ratio(truth, cle::push(result)) > before + 3);
  }
}

TEST_CASE("denoisers take no pixels, one pixel and a line") {
  support::skip_if_sparing();
  const volume line = cle::push(step_edge({1, 1, 400}, 0));
  const volume noisy = cle::push(step_edge({1, 1, 400}, 8));
  for (const denoiser& each : denoisers()) {
    CAPTURE(each.name);
    CHECK(each.run(cle::create<float>(cle::shape{0, 4, 5})).empty());
    if (!support::full()) continue;  // a single axis has programs of its own
    CHECK(each(step_edge({1, 1, 1}, 0))[0] == 100);
    CHECK(cle::peak_signal_noise_ratio(line, each.run(noisy)) >
          cle::peak_signal_noise_ratio(line, noisy));
  }
}

TEST_CASE("frames are denoised each on its own") {
  support::skip_if_sparing();
  const volume noisy = cle::push(step_edge({3, 14, 21}, 8));
  const auto frames = cle::as_frames(noisy);
  const auto check = [&](const auto& work) {
    CHECK(support::values_of(cle::pull(work(frames)[1])) ==
          support::values_of(cle::pull(work(frames[1]))));
  };
  check([](const auto& a) { return cle::kuwahara_filter(a, 2); });
  check([](const auto& a) { return cle::unsharp_mask(a); });
  check([](const auto& a) { return cle::denoise_tv_chambolle(a); });
  check([](const auto& a) { return cle::structural_similarity_map(a, a); });
}

TEST_CASE("the noise is estimated beside an edge and a masked area") {
  pixels noisy = step_edge({1, 200, 150}, 8);
  std::fill_n(noisy.begin(), 120 * 150, 0.0F);
  CHECK(std::abs(cle::estimate_sigma(cle::push(noisy)) - 8) < 0.6);
}

TEST_CASE("centred patches treat both directions alike") {
  support::skip_if_sparing();
  const auto denoised = [](const pixels& image) {
    return cle::pull(cle::denoise_nl_means(
        cle::push(image), {.patch_size = 3, .patch_distance = 3, .h = 15, .centered = true}));
  };
  pixels noisy = step_edge(plane, 8);
  pixels turned = denoised(noisy);
  CHECK(furthest(turned, noisy) > 10);
  std::ranges::reverse(turned);
  std::ranges::reverse(noisy);
  CHECK(furthest(denoised(noisy), turned) < 1e-3);
}

TEST_CASE("patches that differ by more than 5 h^2 have no weight") {
  support::skip_if_sparing();
  const pixels edge = step_edge(plane, 0);
  const auto change = [&](double h) {
    return furthest(cle::pull(cle::denoise_nl_means(cle::push(edge),
                                                    {.patch_size = 3, .h = h, .centered = true})),
                    edge);
  };
  CHECK(change(25) == 0);  // a third of a patch differs by 100
  CHECK(change(27) > 0.5);
}

TEST_CASE("a window that is wider than the image costs no more") {
  const pixels noisy = step_edge(plane, 8);
  const volume wide = cle::denoise_bilateral(cle::push(noisy), 1e9, 1e5, {cle::border::wrap});
  double total = 0;
  for (const float value : noisy) total += value;
  const auto mean = static_cast<float>(total / static_cast<double>(noisy.size()));
  CHECK(furthest(cle::pull(wide), step_edge(plane, 0, mean, 0)) < 1e-3);
}

TEST_CASE("diffusion keeps the sum, and goes equally far in space along each axis") {
  pixels spot = step_edge({1, 41, 41}, 0, 0, 0);
  spot[spot.size() / 2] = 1;
  const pixels spread = cle::pull(cle::gradient_anisotropic_diffusion(
      cle::push(spot), {.num_iter = 16, .conductance = 1e5, .spacing = {1, 2, 0.5}}));
  double mass = 0;
  std::array<double, 2> variance{};
  for (std::size_t i = 0; i < spread.size(); ++i) {
    const std::size_t row = i / 41;
    mass += spread[i];
    variance[0] += spread[i] * std::pow(2 * (static_cast<double>(row) - 20), 2);
    variance[1] += spread[i] * std::pow(0.5 * (static_cast<double>(i % 41) - 20), 2);
  }
  CHECK(std::abs(mass - 1) < 1e-5);
  CHECK(std::abs(variance[0] - 1) <
        1e-4);  // each step adds a quarter of the finest spacing squared
  CHECK(std::abs(variance[1] - 1) < 1e-4);
}

TEST_CASE("iterations report their progress, and can be cancelled") {
  const volume noisy = cle::push(step_edge(plane, 8));
  std::vector<double> told;
  std::atomic<bool> stop = false;
  double stop_at = 2;
  const auto note = [&](double done) {
    told.push_back(done);
    stop = done >= stop_at;
  };
  const auto check = [&](const auto& work) {
    told.clear();
    stop_at = 2;
    work();
    CHECK(told.size() > 3);
    CHECK(told.size() < 150);
    CHECK(std::ranges::is_sorted(told));
    CHECK(told.back() == 1);
    stop_at = told[2];
    told.clear();
    REQUIRE_FAILS(work(), cle::cancelled, "cancelled");
    CHECK(told.size() == 3);
  };
  check([&] { return cle::denoise_tv_chambolle(noisy, 8, {.progress = note, .cancel = &stop}); });
  check([&] {
    return cle::gradient_anisotropic_diffusion(noisy, {.progress = note, .cancel = &stop});
  });
}

TEST_CASE("quality is judged within the range that the reference has") {
  const volume truth = cle::push(step_edge(plane, 0, 100));
  const volume noisy = cle::push(step_edge(plane, 5, 100));
  CHECK(cle::structural_similarity(noisy, noisy) == 1);
  CHECK(std::isinf(cle::peak_signal_noise_ratio(noisy, noisy)));
  const auto one_off = [&](const auto& reference) {
    return cle::peak_signal_noise_ratio(reference, truth + 1);
  };
  CHECK(std::abs(one_off(cle::copy<std::uint16_t>(truth)) - 40) < 1e-6);
  CHECK(std::abs(one_off(cle::copy<std::uint8_t>(truth)) - (20 * std::log10(255))) < 1e-6);
}

TEST_CASE("the structural similarity of faint noise on a bright image keeps its digits") {
  const auto similarity = [](float offset, int side) {
    return cle::structural_similarity(cle::push(step_edge(plane, 0, offset, 0.125F)),
                                      cle::push(step_edge(plane, 3, offset, 0.125F)),
                                      {.win_size = side});
  };
  for (const int side : {3, 7}) {
    if (side == 3 && !support::full()) continue;
    CHECK(similarity(200, side) < 0.7);
    CHECK(std::abs(similarity(65000, side) - similarity(200, side)) < 1e-5);
  }
}

TEST_CASE("bad parameters are refused by name") {
  using cle::argument_error;
  const volume a = cle::push(step_edge(plane, 8));
  for (const double bad : {-1e7, std::nan(""), HUGE_VAL}) {
    REQUIRE_FAILS(cle::denoise_tv_chambolle(a, bad), argument_error, "weight");
    REQUIRE_FAILS(cle::denoise_tv_chambolle(a, 1, {.eps = bad}), argument_error, "eps");
    REQUIRE_FAILS(cle::denoise_nl_means(a, {.h = bad}), argument_error, ": h is");
    REQUIRE_FAILS(cle::denoise_nl_means(a, {.sigma = bad}), argument_error, "sigma");
    REQUIRE_FAILS(cle::denoise_bilateral(a, bad), argument_error, "sigma_color");
    REQUIRE_FAILS(cle::denoise_bilateral(a, 1, bad), argument_error, "sigma_spatial");
    REQUIRE_FAILS(cle::kuwahara_filter(a, bad), argument_error, "radius");
    REQUIRE_FAILS(cle::kuwahara_filter(a, 1, bad), argument_error, "sigma");
    REQUIRE_FAILS(cle::gradient_anisotropic_diffusion(a, {.conductance = bad}), argument_error,
                  "conductance");
    REQUIRE_FAILS(cle::gradient_anisotropic_diffusion(a, {.spacing = bad}), argument_error,
                  "spacing");
    REQUIRE_FAILS(cle::unsharp_mask(a, bad), argument_error, "radius");
    REQUIRE_FAILS(cle::unsharp_mask(a, 1, bad), argument_error, "amount");
    REQUIRE_FAILS(cle::peak_signal_noise_ratio(a, a, {bad}), argument_error, "data_range");
    REQUIRE_FAILS(cle::structural_similarity(a, a, {.k2 = bad}), argument_error, "k2");
  }
  for (const int bad : {-1, 2'000'000'000}) {
    REQUIRE_FAILS(cle::denoise_tv_chambolle(a, 1, {.max_num_iter = bad}), argument_error,
                  "max_num_iter");
    REQUIRE_FAILS(cle::gradient_anisotropic_diffusion(a, {.num_iter = bad}), argument_error,
                  "num_iter");
    REQUIRE_FAILS(cle::denoise_nl_means(a, {.patch_size = bad}), argument_error, "patch_size");
    REQUIRE_FAILS(cle::denoise_nl_means(a, {.patch_distance = bad}), argument_error,
                  "patch_distance");
  }
  REQUIRE_FAILS(cle::gradient_anisotropic_diffusion(a, {.time_step = 0.26}), argument_error,
                "time_step");
  REQUIRE_FAILS(cle::structural_similarity(a, a, {.win_size = 6}), argument_error, "odd");
  REQUIRE_FAILS(cle::structural_similarity(a, a, {.win_size = 45}), cle::shape_error, "window");
  const volume flat = cle::push(step_edge(stack, 0, 7, 0));
  REQUIRE_FAILS(cle::structural_similarity(a, flat), cle::shape_error, "image");
  REQUIRE_FAILS(cle::peak_signal_noise_ratio(flat, flat), argument_error, "data_range");
}

}  // namespace
