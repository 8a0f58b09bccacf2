#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

#include "neighbourhood.hpp"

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

}  // namespace

TEST_CASE("the blur matches the reference for each pixel type") {
  for_pixel_types<std::uint8_t, std::uint16_t, float, double>([]<class T>(T) {
    check_blur<T>({7, 37, 131}, {0.5, 2, 1.3});
    check_blur<T>({1, 35, 67}, {2, 2, 2});
  });
}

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

TEST_CASE("an integer result is rounded once, at the end") {
  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{9, 11, 13}, 6, 0, 255);
  auto array = cle::push(pixels);
  cle::gaussian_blur(array, array, 1);
  CHECK(first_difference(pulled(array), gaussian(as_doubles(pixels), pixels.shape(), {1, 1, 1}),
                         0.501) == -1);
}

TEST_CASE("sigma 0 leaves every bit alone, and a flat image stays flat") {
  const auto wide = row_of<std::int64_t>({9007199254740993, -1});
  auto same = cle::create_like(wide);
  cle::gaussian_blur(wide, same, 0.2);
  CHECK(pulled(same) == pulled(wide));

  const auto flat = support::random_pixels<std::uint16_t>(cle::shape{19, 37, 151}, 0, 777, 777);
  const auto blurred = cle::gaussian_blur(cle::push(flat), 1.7);
  CHECK(cle::minimum_of_all_pixels(blurred) == cle::maximum_of_all_pixels(blurred));
}

TEST_CASE("NaN spreads as far as the radius and no further") {
  auto pixels = support::random_pixels<float>(cle::shape{21, 41, 61}, 7);
  pixels(10, 20, 30) = std::numeric_limits<float>::quiet_NaN();
  const auto blurred = pulled(cle::gaussian_blur(cle::push(pixels), {0.5, 0.75, 1.25}));
  CHECK(std::ranges::count_if(blurred, [](float value) { return std::isnan(value); }) ==
        std::ptrdiff_t{5} * 7 * 11);
}

TEST_CASE("the blur takes images, boxes and its own output") {
  const auto pixels = support::random_pixels<float>(cle::shape{5, 9, 11}, 8);
  auto array = cle::push(pixels);
  const auto expected = pulled(cle::gaussian_blur(array, 1));
  if (cle::default_device().info().supports_images) {
    auto image = cle::push<cle::memory_type::image>(pixels);
    cle::gaussian_blur(image, image, 1);
    CHECK(pulled(image) == expected);
  }
  auto larger = junk<float>(cle::shape{7, 11, 13});
  cle::gaussian_blur(array, larger.region({1, 2, 1}, array.shape()), 1);
  CHECK(pulled(larger.region({1, 2, 1}, array.shape())) == expected);
  CHECK(cle::pull(larger)(1, 2, 0) > 100);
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
      CHECK(first_difference(
                pulled(cle::gaussian_derivative(src, {1, 1.3, 0.6}, {0, 1, 2}, {mode, 40})),
                weighted(in, {bell(1, 3), bell(1.3, 4, 1), bell(0.6, 2, 2)}, {mode, 40}),
                2e-4) == -1);
    }
  }
}

TEST_CASE("a derivative per pixel gives a parabola's slope and curvature") {
  std::vector<float> parabola(41);
  for (std::size_t x = 0; x < parabola.size(); ++x)
    parabola[x] = std::pow(static_cast<float>(x) - 20, 2.0F);
  const auto src = cle::push(parabola);
  const cle::derivative_options per_pixel{.scale = cle::derivative_scale::per_pixel};
  CHECK(std::abs(pulled(cle::gaussian_derivative(src, 1.7, 1, per_pixel))[23] - 6) < 0.01);
  CHECK(std::abs(pulled(cle::gaussian_derivative(src, 1.7, 2, per_pixel))[20] - 2) < 0.01);
  CHECK(pulled(cle::gaussian_derivative(src, 0, 1)) == parabola);
  REQUIRE_FAILS(cle::gaussian_derivative(src, 1, 3), cle::argument_error, "order is 3");
}

TEST_CASE("backgrounds are removed in real numbers, whatever the pixel type") {
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    const auto pixels = support::random_pixels<T>(cle::shape{5, 9, 13}, 11, 1, 100);
    const auto src = cle::push(pixels);
    const auto narrow = gaussian(as_doubles(pixels), pixels.shape(), {0.5, 1, 1});
    const auto wide = gaussian(as_doubles(pixels), pixels.shape(), {2, 2, 2});
    const auto against_wide = [&](std::vector<double> values, auto how) {
      std::ranges::transform(values, wide, values.begin(), how);
      return values;
    };
    CHECK(first_difference(pulled(cle::difference_of_gaussian(src, {0.5, 1, 1}, 2)),
                           against_wide(narrow, std::minus()), 2e-4) == -1);
    CHECK(first_difference(pulled(cle::subtract_gaussian_background(src, 2)),
                           against_wide(as_doubles(pixels), std::minus()), 2e-4) == -1);
    CHECK(first_difference(pulled(cle::divide_by_gaussian_background(src, 2)),
                           against_wide(as_doubles(pixels), std::divides()), 2e-5) == -1);
  });
}

TEST_CASE("the Hessian's eigenvalues have its trace and norm, and give the ridge filters") {
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    // Far enough from the edge, two derivatives in turn equal one pass with their composition.
    const auto pixels = support::random_pixels<T>(cle::shape{9, 10, 11}, 12);
    const auto in = local::image::of(pixels);
    const std::size_t centre = grid(in.extents).position({4, 5, 6});
    const auto derived = [](const local::image& image, std::size_t axis) {
      const auto along = [&](std::size_t own) {
        return bell(std::sqrt(0.5), 2, own == axis ? 1 : 0);
      };
      return local::image{weighted(image, {along(0), along(1), along(2)}), image.extents};
    };
    double trace = 0;
    double squares = 0;
    for (std::size_t i = 0; i < 9; ++i) {
      const double element = derived(derived(in, i / 3), i % 3).pixels[centre];
      trace += i / 3 == i % 3 ? element : 0;
      squares += element * element;
    }

    const auto src = cle::push(pixels);
    const auto found = cle::hessian_gaussian_eigenvalues(src, 1);
    const std::array values{pulled(found[0]), pulled(found[1]), pulled(found[2])};
    CHECK(std::abs(values[0][centre] + values[1][centre] + values[2][centre] - trace) < 1e-4);
    CHECK(std::abs(std::hypot(values[0][centre], values[1][centre], values[2][centre]) -
                   std::sqrt(squares)) < 1e-4);

    std::vector<double> tubes(pixels.size());
    for (std::size_t i = 0; i < tubes.size(); ++i) {
      if (values[0][i] < values[1][i] || values[1][i] < values[2][i]) FAIL("out of order at " << i);
      tubes[i] = values[1][i] < 0 ? std::sqrt(values[1][i] * values[2][i]) : 0;
    }
    CHECK(first_difference(pulled(cle::tubeness(src, 1)), tubes, 1e-5) == -1);
    std::ranges::transform(tubes, pulled(cle::tubeness(src, 1.5)), tubes.begin(),
                           [](double a, double b) { return std::max(a, b); });
    CHECK(first_difference(pulled(cle::sato_filter(src, 1, 2, 0.5)), tubes, 1e-5) == -1);

    auto ridges = pulled(cle::hessian_gaussian_eigenvalues(src.slice(0, 3), 2)[1]);
    for (auto& value : ridges) value = value < 0 ? -4 * value : 0;
    CHECK(first_difference(pulled(cle::tubeness(src.region({3, 0, 0}, {1, 10, 11}), 2)), ridges,
                           1e-5) == -1);
    REQUIRE_FAILS(cle::tubeness(src, 0), cle::argument_error, "tubeness: sigma is 0");
    REQUIRE_FAILS(cle::sato_filter(src, 2, 2), cle::argument_error, "sigmas from 2 to below 2");
  });
}
