#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

#include <clespan/ops/morphology/extrema.hpp>

#include "neighborhood.hpp"

using namespace reference;

namespace {

template <class T>
void check_blur(const cle::shape<3>& extents, const std::array<double, 3>& sigma) {
  CAPTURE(extents, sigma);
  const auto pixels =
      support::random_pixels<T>(extents, 3, static_cast<T>(std::is_signed_v<T> ? -100 : 0), 100);
  const auto src = cle::push(pixels);
  auto dst = junk<cle::detail::real_of<T>>(extents);
  cle::gaussian_blur(src, dst, sigma);
  const double tolerance = std::is_same_v<T, double> ? 1e-11 : 2e-4;
  CHECK(first_difference(pulled(dst), gaussian(as_doubles(pixels), extents, sigma), tolerance) ==
        -1);
  CHECK(first_difference(pulled(src), pixels) == -1);
}

/// Offsets -n/2 to n/2 of a list of n weights along each axis, applied at once.
local::values weighted(const local::image& in, const std::array<local::values, 3>& along,
                       const cle::filter_options& edge = {}) {
  local::values weights;
  for (const double z : along[0]) {
    for (const double y : along[1]) {
      for (const double x : along[2]) weights.push_back(z * y * x);
    }
  }
  const auto around =
      local::box({std::ssize(along[0]) / 2, std::ssize(along[1]) / 2, std::ssize(along[2]) / 2});
  const auto sum = [&](const local::values& seen) {
    return std::inner_product(seen.begin(), seen.end(), weights.begin(), 0.0);
  };
  return local::filter(in, around, sum, edge);
}

/// A Gaussian or its derivative, divided as clEsperanto divides it.
local::values bell(double sigma, int radius, int order = 0) {
  local::values weights;
  double total = 0;
  for (int k = -radius; k <= radius; ++k) {
    const double variance = sigma * sigma;
    const std::array factors{1.0, k / variance, ((k * k / variance) - 1) / variance};
    weights.push_back(factors.at(static_cast<std::size_t>(order)) *
                      std::exp(-k * k / variance / 2));
    total += weights.back() == 0 ? 1 : std::abs(weights.back());
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

template <class T, std::size_t Rank>
cle::host_array<T, Rank> filled(const cle::shape<Rank>& extents, T value) {
  cle::host_array<T, Rank> pixels(extents);
  std::ranges::fill(pixels, value);
  return pixels;
}

/// The values of `f` at the offsets (y, x) from the middle of a square.
cle::device_array<double, 2> sampled(int side, const std::function<double(double, double)>& f) {
  cle::host_array<double, 2> pixels(cle::shape{side, side});
  const int middle = side / 2;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) pixels(y, x) = f(y - middle, x - middle);
  }
  return cle::push(pixels);
}

template <class Array>
double middle_of(const Array& array) {
  return pulled(array)[array.size() / 2];
}

bool has_double() { return cle::default_device().info().supports_double; }

}  // namespace

TEST_CASE("the blur does not depend on where blocks end") {
  for (const cle::shape<3> extents :
       {cle::shape{1, 1, 1}, cle::shape{1, 5, 7}, cle::shape{5, 1, 7}, cle::shape{5, 7, 1},
        cle::shape{1, 3, 4}, cle::shape{16, 32, 128}, cle::shape{17, 33, 129},
        cle::shape{15, 31, 127}, cle::shape{2, 3, 2053}, cle::shape{3, 1031, 2},
        cle::shape{521, 2, 3}}) {
    check_blur<float>(extents, {2.5, 2.5, 2.5});
  }
}

TEST_CASE("small blurs, which take one pass, do not depend on where tiles end") {
  for (const cle::shape<3> extents : {cle::shape{2, 2, 1}, cle::shape{9, 32, 64},
                                      cle::shape{11, 33, 65}, cle::shape{43, 9, 68}}) {
    check_blur<float>(extents, {2, 2, 2});
    check_blur<float>(extents, {1, 0.3, 0.8});
    check_blur<float>(extents, {0.3, 0.5, 0});
  }
}

TEST_CASE("every radius works, on the axis named") {
  for (const int radius : {1, 2, 3, 4, 7, 8, 9, 16, 17, 40, 62, 63, 64, 200}) {
    const double sigma = (radius + 0.5) / 4;
    check_blur<float>({2, 5, 150}, {0, 0, sigma});
    check_blur<float>({2, 150, 19}, {0, sigma, 0});
    check_blur<float>({150, 2, 19}, {sigma, 0, 0});
  }
  check_blur<float>({9, 9, 150}, {1, 1, 30});
}

TEST_CASE("property: random shapes and sigmas") {
  std::mt19937 engine(4);
  const auto sigma = [&] { return static_cast<double>(engine() % 40) / 10; };
  for (int round = 0; round < (support::full() ? 200 : 20); ++round) {
    const cle::shape extents{1 + (engine() % 20), 1 + (engine() % 50), 1 + (engine() % 150)};
    check_blur<std::uint16_t>(extents, {sigma(), sigma(), sigma()});
  }
}

TEST_CASE("ranks 1 and 2 are blurred along their own axes") {
  const auto plane = support::random_pixels<float>(cle::shape{13, 29}, 5);
  const auto blurred = cle::gaussian_blur(cle::push(plane), {1.0F, 3.0F});
  CHECK(blurred.shape() == plane.shape());
  CHECK(first_difference(pulled(blurred), gaussian(as_doubles(plane), {1, 13, 29}, {0, 1, 3}),
                         2e-4) == -1);
  CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(support::values_of(plane)), 2)),
                         gaussian(as_doubles(plane), {1, 1, 377}, {0, 0, 2}), 2e-4) == -1);
}

TEST_CASE("the blur takes images, and its own output") {
  const auto pixels = support::random_pixels<float>(cle::shape{5, 9, 11}, 8);
  auto array = cle::push(pixels);
  const auto expected = pulled(cle::gaussian_blur(array, 1));
  if (cle::default_device().info().supports_images) {
    auto image = cle::push<cle::memory_type::image>(pixels);
    cle::gaussian_blur(image, image, 1);
    CHECK(pulled(image) == expected);
  }
  cle::gaussian_blur(array, array, 1);
  CHECK(pulled(array) == expected);
}

TEST_CASE("a new shape or sigma compiles nothing") {
  const auto programs = [] {
    const auto report = cle::default_device().programs();
    return report.compiled + report.loaded;
  };
  const auto run = [](const auto& extents, double sigma) {
    const auto image = cle::push(support::random_pixels<std::uint16_t>(extents, 9));
    return cle::labels_statistics(
        cle::gauss_otsu_labeling(cle::add_image_and_scalar(image, sigma), sigma), image);
  };
  run(cle::shape{9, 10, 11}, 1);
  const std::size_t before = programs();
  run(cle::shape{64, 64, 64}, 3.5);
  run(cle::shape{1, 333, 7}, 0);
  run(cle::shape{50, 300}, 25);
  CHECK(programs() == before);
}

TEST_CASE("a bad sigma or shape is refused") {
  const auto src = cle::create(cle::shape{4, 5});
  REQUIRE_FAILS(cle::gaussian_blur(src, {1, -2}), cle::argument_error,
                "gaussian_blur: sigma is -2");
  REQUIRE_FAILS(cle::gaussian_blur(src, std::nan("")), cle::argument_error, "sigma is nan");
  REQUIRE_FAILS(cle::gaussian_blur(src, 1e300), cle::argument_error, "sigma is 1e+300");
  REQUIRE_FAILS(cle::gaussian_blur(src, cle::create(cle::shape{5, 4}), 1), cle::shape_error,
                "dst has shape (5, 4)");
  CHECK(cle::gaussian_blur(cle::create(cle::shape{0, 5}), 1).shape() == cle::shape{0, 5});
}

TEST_CASE("every border mode matches the reference, even at radius 10 on a 3 by 4 image") {
  for (const auto mode : {cle::border::nearest, cle::border::reflect, cle::border::mirror,
                          cle::border::wrap, cle::border::constant}) {
    for (const cle::shape<3> extents :
         {cle::shape{1, 3, 4}, cle::shape{4, 1, 2}, cle::shape{3, 12, 43}}) {
      CAPTURE(mode, extents);
      const auto pixels = support::random_pixels<float>(extents, 10);
      const auto in = local::image::of(pixels);
      const auto src = cle::push(pixels);
      CHECK(first_difference(pulled(cle::gaussian_blur(src, {0.5, 2.5, 2.5}, {mode, 40})),
                             weighted(in, {bell(0.5, 2), bell(2.5, 10), bell(2.5, 10)}, {mode, 40}),
                             2e-4) == -1);
      if (extents[1] == 1) continue;
      const cle::derivative_options theirs{mode, 40, cle::derivative_scale::clesperanto};
      CHECK(
          first_difference(pulled(cle::gaussian_derivative(src, {1, 1.3, 0.6}, {0, 1, 2}, theirs)),
                           weighted(in, {bell(1, 3), bell(1.3, 4, 1), bell(0.6, 2, 2)}, {mode, 40}),
                           2e-4) == -1);
    }
  }
}

TEST_CASE("sigma 0 leaves every bit alone") {
  const auto wide = row_of<std::int64_t>({9007199254740993, -1});
  auto same = cle::create_like(wide);
  cle::gaussian_blur(wide, same, 0.2);
  CHECK(pulled(same) == pulled(wide));
  const auto reals = row_of<float>({1, 5, 2});
  CHECK(pulled(cle::gaussian_derivative(reals, 0, 1)) == pulled(reals));
}

TEST_CASE("a flat image stays flat to the bit") {
  for_pixel_types<float, double>([]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) {
      using limits = std::numeric_limits<T>;
      for (const T value : {T{1}, static_cast<T>(0.1), static_cast<T>(-1.9999999), T{60003},
                            limits::max(), limits::infinity()}) {
        for (const cle::shape<3> extents :
             {cle::shape{10, 9, 36}, cle::shape{3, 9, 19}, cle::shape{1, 35, 21}}) {
          const auto flat = filled(extents, value);
          for (const double sigma : {0.5, 1.0, 1.7, 2.0, 30.0}) {
            CAPTURE(value, extents, sigma);
            CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(flat), sigma)), flat) == -1);
          }
        }
      }
      // Rows of many values, each blurred by itself.
      const auto values =
          support::random_pixels<T>(cle::shape{support::full() ? 2000 : 100}, 1, 1, 2);
      cle::host_array<T, 2> rows(cle::shape{values.size(), std::size_t{801}});
      for (std::size_t i = 0; i < rows.size(); ++i) rows.data()[i] = values.data()[i / 801];
      for (const double sigma : {0.3, 1.0, 2.0, 5.0, 10.0, 33.0, 100.0, 1000.0}) {
        CAPTURE(sigma);
        CHECK(first_difference(pulled(cle::gaussian_blur(cle::push(rows), {0, sigma})), rows) ==
              -1);
      }
    }
  });
}

TEST_CASE("a wide blur is within a hundred thousandth of the range, with any border") {
  const cle::shape<3> extents{2, 611, 3};
  auto pixels = support::random_pixels<std::uint8_t>(extents, 3, 0, 20);
  for (std::size_t i = 0; i < 900; ++i) pixels[i] += 230;
  const auto src = cle::push(pixels);
  const auto exact = cle::copy<double>(src);
  const auto turned = cle::transpose_xy(src);
  for (const double sigma : {64.0, 101.3, 190.0}) {
    for (const cle::border mode : {cle::border::nearest, cle::border::constant}) {
      if (mode == cle::border::constant && sigma > 64 && !support::full()) continue;
      CAPTURE(sigma, mode);
      const cle::filter_options edge{mode, 40};
      const auto expected = pulled(cle::gaussian_blur(exact, {0.6, sigma, 0}, edge));
      CHECK(first_difference(pulled(cle::gaussian_blur(src, {0.6, sigma, 0}, edge)), expected,
                             2.5e-3) == -1);
      const auto across = cle::gaussian_blur(turned, {0.6, 0, sigma}, edge);
      CHECK(first_difference(pulled(cle::transpose_xy(across)), expected, 2.5e-3) == -1);
    }
  }
}

TEST_CASE("a wide blur of a part is that part of the blur, to the bit") {
  const auto line = cle::push(support::random_pixels<float>(cle::shape{3, 1500}, 4));
  const auto whole = cle::gaussian_blur(line, {0, 70});
  const auto part = cle::gaussian_blur(line.region({1, 203}, {2, 901}), {0, 70});
  CHECK(pulled(cle::copy(part.region({0, 330}, {2, 241}))) ==
        pulled(cle::copy(whole.region({1, 533}, {2, 241}))));
}

TEST_CASE("a blurred plateau has no rim, and so one peak") {
  cle::host_array<float, 3> ball(cle::shape{37, 37, 37});
  const grid space(ball.shape());
  for (const float height : {255.0F, 4095.0F, 0.7F}) {
    for (std::size_t i = 0; i < ball.size(); ++i) {
      const auto [z, y, x] = space.at(i);
      ball.data()[i] = std::hypot(z - 18, y - 18, x - 18) <= 17 ? height : 0;
    }
    for (const double sigma : {1.0, 1.7, 2.0}) {
      CAPTURE(height, sigma);
      const auto blurred = cle::gaussian_blur(cle::push(ball), sigma);
      CHECK(std::ranges::max(pulled(blurred)) == height);
      CHECK(std::ranges::count(pulled(cle::detect_maxima(blurred)), 1) == 1);
    }
  }
}

TEST_CASE("NaN spreads as far as the radius, unless it is skipped") {
  auto pixels = support::random_pixels<float>(cle::shape{9, 21, 31}, 7);
  const auto whole = pulled(cle::gaussian_blur(cle::push(pixels), 1));
  constexpr cle::filter_options skip{.skip_nan = true};
  CHECK(pulled(cle::gaussian_blur(cle::push(pixels), 1, skip)) == whole);
  pixels(4, 10, 15) = std::numeric_limits<float>::quiet_NaN();
  const auto src = cle::push(pixels);
  const auto count_nan = [](const auto& array) {
    return std::ranges::count_if(pulled(array), [](float value) { return std::isnan(value); });
  };
  CHECK(count_nan(cle::gaussian_blur(src, {0.5, 0.75, 1.25})) == std::ptrdiff_t{5} * 7 * 11);

  auto sums = local::image::of(pixels);
  auto present = sums;
  std::ranges::transform(sums.pixels, present.pixels.begin(),
                         [](double v) { return std::isnan(v) ? 0 : 1; });
  std::ranges::replace_if(sums.pixels, [](double v) { return std::isnan(v); }, 0);
  const std::array bells{bell(0.5, 2), bell(0.5, 2), bell(1, 4)};
  auto expected = weighted(sums, bells, {cle::border::constant, 40});
  std::ranges::transform(expected, weighted(present, bells, {cle::border::constant, 1}),
                         expected.begin(), std::divides());
  CHECK(local::agree(cle::gaussian_blur(src, {0.5, 0.5, 1}, {cle::border::constant, 40, true}),
                     expected, 2e-4));
  CHECK(count_nan(cle::difference_of_gaussian(src, 1, 2, skip)) == 0);
  CHECK(count_nan(cle::subtract_gaussian_background(src, 1, skip)) == 1);
  CHECK(count_nan(cle::gaussian_derivative(src, 1, 1, skip)) == 0);
  CHECK(count_nan(cle::tubeness(src, 1, {.skip_nan = true})) == 0);
  REQUIRE_FAILS(cle::sobel(src, skip), cle::argument_error, "sobel: skip_nan is set");
  REQUIRE_FAILS(cle::convolve(src, src, skip), cle::argument_error, "convolve: skip_nan is set");

  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  auto flat = filled(pixels.shape(), 0.7F);
  flat(4, 10, 15) = nan;
  CHECK(std::ranges::count(pulled(cle::gaussian_blur(cle::push(flat), 1, skip)), 0.7F) >=
        std::ssize(flat) - 1);
  CHECK(local::agree(cle::gaussian_blur(row_of<float>({3, 3, nan, nan, nan}), 0.25, skip),
                     {3, 3, 3, nan, nan}, 1e-6));
}

TEST_CASE("derivatives are in the data's units, at any sigma and offset") {
  if (!has_double()) SKIP("the device has no double");
  const auto surface =
      sampled(61, [](double y, double x) { return 1e6 + (3 * x) + (x * x) - (2 * y * y); });
  for (const double sigma : {1e-3, 0.1, 0.3, 0.5, 0.8, 2.0, 5.5}) {
    CAPTURE(sigma);
    CHECK(std::abs(middle_of(cle::gaussian_derivative(surface, sigma, {0, 1})) - 3) < 1e-7);
    CHECK(std::abs(middle_of(cle::gaussian_derivative(surface, sigma, {2, 0})) + 4) < 1e-7);
    const auto curvatures = cle::hessian_gaussian_eigenvalues(surface, sigma);
    CHECK(std::abs(middle_of(curvatures[0]) - 2) < 1e-7);
    CHECK(std::abs(middle_of(curvatures[1]) + 4) < 1e-7);
    CHECK(std::abs(middle_of(cle::tubeness(surface, sigma)) - (4 * sigma * sigma)) < 1e-5);
  }
  for (const auto& [width, expected] : {std::pair{1.0, 35.8}, {2.0, 38.4}, {4.0, 38.4}}) {
    const auto ridge = sampled(
        101, [w = width](double, double x) { return 100 * std::exp(-x * x / (2 * w * w)); });
    CHECK(std::abs(middle_of(cle::sato_filter(ridge, 1, 9)) - expected) < 0.05);
  }
  const cle::derivative_options theirs{.scale = cle::derivative_scale::clesperanto};
  const auto parabola = sampled(61, [](double, double x) { return (3 * x) + (x * x); });
  CHECK(std::abs(middle_of(cle::gaussian_derivative(parabola, 2, {0, 1}, theirs)) - 5.07) < 0.01);
  CHECK(std::abs(middle_of(cle::hessian_gaussian_eigenvalues(parabola, 2, theirs)[0]) - 2.95) <
        0.01);
}

TEST_CASE("derivatives of a lone plane, and bad orders and scales") {
  const auto volume = cle::push(support::random_pixels<float>(cle::shape{1, 9, 11}, 12));
  const auto plane = volume.slice(0, 0);
  const local::values zeros(plane.size());
  CHECK(pulled(cle::gaussian_derivative(volume, 1, 1)) ==
        pulled(cle::gaussian_derivative(plane, 1, 1)));
  CHECK(local::agree(cle::gaussian_derivative(volume, 1, {1, 0, 0}), zeros));
  CHECK(local::agree(cle::gradient_z(volume, {cle::border::constant, 7}), zeros));
  const auto found = cle::hessian_gaussian_eigenvalues(volume);
  CHECK(pulled(found[1]) == pulled(cle::hessian_gaussian_eigenvalues(plane)[1]));
  CHECK(local::agree(found[2], zeros));
  REQUIRE_FAILS(cle::gaussian_derivative(plane, 1, 3), cle::argument_error, "order is 3");
  REQUIRE_FAILS(cle::tubeness(plane, 0), cle::argument_error, "tubeness: sigma is 0");
  REQUIRE_FAILS(cle::sato_filter(plane, 2, 2), cle::argument_error, "sigmas from 2 to below 2");
  CHECK(cle::sato_filter(cle::create(cle::shape{0, 5})).shape() == cle::shape{0, 5});
}
