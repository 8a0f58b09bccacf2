#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "neighborhood.hpp"

using namespace reference;
using cle::connectivity;
using local::agree;
using support::random_pixels;

namespace {

constexpr std::array all_borders{cle::border::nearest, cle::border::reflect, cle::border::mirror,
                                 cle::border::wrap, cle::border::constant};
constexpr float nan_pixel = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
cle::host_array<T, 3> over_whole_range(const cle::shape<3>& extents, unsigned seed) {
  using limits = std::numeric_limits<T>;
  if constexpr (limits::is_integer) {
    return random_pixels<T>(extents, seed, limits::lowest(), limits::max());
  } else {
    return random_pixels<T>(extents, seed, -1000, 1000);
  }
}

/// Rounds to double as the reference's input was, which keeps the order of 64-bit integers.
template <class Array>
local::values rounded(const Array& array) {
  const auto got = pulled(array);
  return {got.begin(), got.end()};
}

}  // namespace

TEST_CASE("minimum, maximum, mean and variance over boxes and ellipsoids") {
  const auto pixels = random_pixels<std::uint16_t>(cle::shape{7, 11, 37}, 1, 0, 1000);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    for (const point& r :
         {point{1, 1, 1}, point{0, 0, 0}, point{0, 2, 0}, point{8, 7, 0}, point{0, 5, 13}}) {
      CAPTURE(shape, r);
      const auto around = local::footprint(r, shape);
      CHECK(agree(cle::minimum_filter(src, r, shape), local::filter(in, around, local::least)));
      CHECK(agree(cle::maximum_filter(src, r, shape), local::filter(in, around, local::greatest)));
      CHECK(agree(cle::mean_filter(src, r, shape), local::filter(in, around, local::mean), 1e-3));
      auto spread = local::filter(in, around, local::variance);
      CHECK(agree(cle::variance_filter(src, r, shape), spread, 0.3));
      for (double& value : spread) value = std::sqrt(value);
      CHECK(agree(cle::standard_deviation(src, r, shape), spread, 1e-3));
    }
  }
  CHECK(pulled(cle::maximum_filter(src, 1.9)) == pulled(cle::maximum_filter(src, 1)));
}

TEST_CASE("every border mode holds at radius 10 on a 3x4 image") {
  const auto pixels = random_pixels<float>(cle::shape{1, 3, 4}, 2);
  const auto weights = random_pixels<float>(cle::shape{3, 21, 21}, 3, -1, 1);
  const auto volume = cle::push(pixels);
  const auto src = volume.slice(0, 0);
  const auto in = local::image::of(pixels);
  for (const cle::border mode : all_borders) {
    const cle::filter_options edge{mode, 12.5};
    for (const auto shape : {connectivity::box, connectivity::sphere}) {
      CAPTURE(mode, shape);
      const auto expect = [&](local::reducer reduce, std::ptrdiff_t r = 10) {
        return local::filter(in, local::footprint({0, r, r}, shape), reduce, edge);
      };
      CHECK(agree(cle::median(src, 10, shape, {mode, 12.5}), expect(local::median)));
      CHECK(agree(cle::variance_filter(src, 10, shape, edge), expect(local::variance), 2e-3));
      if (mode != cle::border::constant && !support::full()) continue;
      CHECK(agree(cle::median(src, 1, shape, {mode, 12.5}), expect(local::median, 1)));
      CHECK(agree(cle::mean_filter(src, 10, shape, edge), expect(local::mean), 1e-4));
      CHECK(agree(cle::minimum_filter(src, 10, shape, edge), expect(local::least)));
      CHECK(agree(cle::minimum_filter(src, 2, shape, edge), expect(local::least, 2)));
    }
    CHECK(agree(
        cle::convolve(volume, cle::push(weights), edge),
        local::weighted(in, local::covered_by(weights.shape(), -1), as_doubles(weights), edge),
        2e-3));
  }
}

TEST_CASE("box extremes are the same in one pass, in packs of lines and line by line") {
  const auto check = [](const auto& pixels, cle::border mode) {
    const auto src = cle::push(pixels);
    const auto in = local::image::of(pixels);
    for (const point& r : {point{2, 1, 2}, point{1, 4, 0}, point{5, 1, 1}}) {
      CAPTURE(pixels.shape(), mode, r);
      const cle::filter_options edge{mode};
      CHECK(agree(cle::minimum_filter(src, r, connectivity::box, edge),
                  local::filter(in, local::box(r), local::least, edge)));
    }
  };
  for (const cle::shape<3> extents : {cle::shape{7, 33, 65}, cle::shape{6, 5, 80}}) {
    check(over_whole_range<std::int16_t>(extents, 4), cle::border::wrap);
    auto reals = over_whole_range<float>(extents, 5);
    reals(0, 0, 0) = reals(3, 2, 64) = nan_pixel;
    check(reals, cle::border::nearest);
  }
}

TEST_CASE("variance loses nothing to an offset") {
  CHECK(std::abs(pulled(cle::variance_filter(row_of<float>({10000, 10001, 10002}), 1))[1] -
                 (2.0 / 3)) < 1e-6);
  const auto wide = row_of<std::int32_t>({2000000000, 2000000001, 2000000002});
  CHECK(std::abs(pulled(cle::variance_filter(wide, 1))[1] - (2.0 / 3)) < 1e-6);

  auto pixels = random_pixels<float>(cle::shape{9, 10, 11}, 4, 1e6F, 1e6F + 2);
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    CHECK(agree(cle::variance_filter(cle::push(pixels), 4, shape),
                local::filter(local::image::of(pixels), local::footprint({4, 4, 4}, shape),
                              local::variance),
                2e-6));
  }
  std::ranges::fill(pixels, 12345.678F);
  CHECK(agree(cle::standard_deviation(cle::push(pixels), 4, connectivity::sphere),
              local::values(pixels.size())));
}

TEST_CASE("medians by network, on each side of a tile's edge") {
  for_pixel_types<std::uint16_t>([]<class T>(T) {
    for (const cle::shape<3> extents :
         {cle::shape{3, 5, 131}, cle::shape{2, 67, 2}, cle::shape{4, 18, 19}}) {
      const auto pixels = over_whole_range<T>(extents, 5);
      for (const point& r : {point{0, 1, 1}, point{0, 2, 2}, point{1, 1, 1}}) {
        CAPTURE(extents, r);
        auto dst = junk<T>(extents);
        cle::median(cle::push(pixels), dst, r);
        CHECK(rounded(dst) ==
              local::filter(local::image::of(pixels), local::box(r), local::median));
      }
    }
  });
}

TEST_CASE("medians and modes by counting") {
  for_pixel_types<std::int8_t, std::uint64_t, float>([]<class T>(T) {
    const auto pixels = over_whole_range<T>({5, 9, 13}, 6);
    cle::host_array<T, 3> few(pixels.shape());
    std::ranges::transform(random_pixels<std::uint8_t>(pixels.shape(), 7, 0, 5), few.begin(),
                           [&](std::size_t index) { return pixels.data()[index]; });
    for (const auto shape : {connectivity::box, connectivity::sphere}) {
      for (const point& r : {point{0, 0, 0}, point{1, 0, 1}, point{1, 2, 3}}) {
        CAPTURE(shape, r);
        const auto around = local::footprint(r, shape);
        for (const auto* host : std::array{&pixels, &std::as_const(few)}) {
          const auto in = local::image::of(*host);
          CHECK(rounded(cle::median(cle::push(*host), r, shape)) ==
                local::filter(in, around, local::median));
          CHECK(rounded(cle::mode(cle::push(*host), r, shape)) ==
                local::filter(in, around, local::mode, local::outside_is_nan));
        }
      }
    }
  });
}

TEST_CASE("NaN and infinity in neighbourhoods") {
  const auto gaps = row_of<float>({1, nan_pixel, 9, 4, nan_pixel, nan_pixel, nan_pixel, infinity});
  const double nan = local::nan;
  CHECK(agree(cle::median(gaps, 1), {1, 9, 9, 9, nan, nan, nan, infinity}));
  CHECK(agree(cle::median(gaps, 1, connectivity::box, {.skip_nan = true}),
              {1, 5, 6.5, 6.5, 4, nan, infinity, infinity}));
  CHECK(pulled(cle::median(gaps, 2, connectivity::box, {.skip_nan = true}))[2] == 4);

  auto pixels = random_pixels<float>(cle::shape{1, 19, 23}, 9, -5, 5);
  pixels(0, 3, 4) = pixels(0, 3, 5) = -nan_pixel;
  pixels(0, 4, 4) = -infinity;
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const auto disc = local::footprint({0, 6, 6}, connectivity::sphere);
  CHECK(agree(cle::median(src, 1), local::filter(in, local::box({0, 1, 1}), local::median)));
  CHECK(agree(cle::maximum_filter(src, 6, connectivity::sphere),
              local::filter(in, disc, local::greatest)));
  CHECK(agree(cle::mean_filter(src, 6, connectivity::sphere), local::filter(in, disc, local::mean),
              1e-5));
}

TEST_CASE("convolution mirrors its kernel, and correlation does not") {
  auto own = row_of<float>({1, 2, 3});
  cle::convolve(row_of<float>({0, 1, 1}), own, own);
  CHECK(agree(own, {1, 3, 6}));
  CHECK(agree(cle::convolve(row_of<float>({0, 0, 1, 0, 0}), row_of<float>({1, 2, 3})),
              {0, 1, 2, 3, 0}));
  const auto pixels = random_pixels<float>(cle::shape{5, 7, 35}, 10);
  const auto in = local::image::of(pixels);
  for (const cle::shape<3> extents : {cle::shape{3, 1, 5}, cle::shape{2, 4, 3}}) {
    const auto kernel = random_pixels<float>(extents, 11, -1, 1);
    const auto weights = as_doubles(kernel);
    CHECK(agree(cle::convolve(cle::push(pixels), cle::push(kernel)),
                local::weighted(in, local::covered_by(extents, -1), weights), 2e-4));
    const auto cosine = [&](const local::values& seen) {
      const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
      };
      return dot(seen, weights) / std::sqrt(dot(seen, seen) * dot(weights, weights));
    };
    CHECK(agree(cle::local_cross_correlation(cle::push(pixels), cle::push(kernel)),
                local::filter(in, local::covered_by(extents), cosine), 1e-6));
  }
}

TEST_CASE("sums of integers stay exact") {
  const auto src = row_of<std::int32_t>({0, 16777217, 33554435, 2000000000});
  auto dst = junk<std::int32_t>(src.shape());
  cle::convolve(src, row_of<std::int32_t>({0, 1, 1}), dst);
  CHECK(agree(dst, {0, 16777217, 50331652, 2033554435}));
  CHECK(agree(cle::gradient_x(row_of<std::int32_t>({16777216, 16777217, 16777219})), {1, 1.5, 2}));
  cle::laplace(src, dst);
  CHECK(agree(dst, {-16777217, -1, -1949668347, 1966445565}));
}

TEST_CASE("clahe equalises a window around each pixel") {
  auto pixels = random_pixels<std::uint16_t>(cle::shape{3, 11, 19}, 14, 100, 355);
  pixels(0, 0, 0) = 100;
  pixels(2, 5, 5) = 355;
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  CHECK(agree(cle::clahe(src), local::clahe(in, 8, 0.01, 100, 355), 1e-3));
  cle::host_array<std::uint16_t, 3> pattern(cle::shape{1, 61, 58});
  for (std::size_t i = 0; i < pattern.size(); ++i)
    pattern.data()[i] = pixels(0, i / 58 % 11, i % 58 % 11);
  const auto even = cle::pull(cle::clahe(cle::push(pattern), {11, 0.5}));
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (even.data()[i] != even(0, i / 58 % 11, i % 58 % 11)) FAIL("the period is broken at " << i);
  }
  CHECK(agree(cle::clahe(src, {3, 0.02, 150, 235}), local::clahe(in, 3, 0.02, 150, 235), 1e-3));
  CHECK(agree(cle::clahe(src, {.maximum_intensity = 185}), local::clahe(in, 8, 0.01, 100, 185),
              1e-3));
  CHECK(agree(cle::clahe(row_of<std::uint16_t>({7, 7, 7})), {7, 7, 7}));
  REQUIRE_FAILS(cle::clahe(src, {.tile_size = 0}), cle::argument_error, "clahe: tile_size is 0");
  REQUIRE_FAILS(cle::clahe(src, {.clip_limit = -1}), cle::argument_error, "clip_limit -1");
  REQUIRE_FAILS(cle::clahe(src, {.minimum_intensity = 400}), cle::argument_error,
                "from 400 to 355");
}

TEST_CASE("clahe keeps hot and dead pixels local") {
  const auto check = []<class T>(T dead, T warm, T hot) {
    auto pixels = support::random_pixels<T>(cle::shape{1, 41, 47}, 15, 1000, 1200);
    const auto usual = cle::pull(cle::clahe(cle::push(pixels)));
    pixels(0, 9, 10) = dead;
    pixels(0, 9, 11) = warm;
    pixels(0, 9, 12) = hot;
    const auto spoilt = cle::pull(cle::clahe(cle::push(pixels)));
    for (const int x : {10, 11, 12}) CHECK(spoilt(0, 9, x) == static_cast<float>(pixels(0, 9, x)));
    const std::ptrdiff_t near_them = 14 * std::ptrdiff_t{47};
    CHECK(std::equal(usual.begin() + near_them, usual.end(), spoilt.begin() + near_them));
  };
  check(std::uint16_t{0}, std::uint16_t{4095}, std::uint16_t{65535});
  check(-1e10F, 1e5F, 1e30F);
}

TEST_CASE("every pixel type gives the same statistics and derivatives") {
  const auto pixels = random_pixels<std::uint8_t>(cle::shape{3, 8, 9}, 16);
  const auto in = local::image::of(pixels);
  const auto ball = local::footprint({3, 3, 3}, connectivity::sphere);
  for_pixel_types<std::int64_t>([&]<class T>(T) {
    const auto src = cle::push<T>(pixels);
    CHECK(agree(cle::maximum_filter(src, 3, connectivity::sphere),
                local::filter(in, ball, local::greatest)));
    CHECK(agree(cle::mean_filter(src, 3, connectivity::sphere),
                local::filter(in, ball, local::mean), 1e-4));
    CHECK(agree(cle::variance_filter(src, 3, connectivity::sphere),
                local::filter(in, ball, local::variance), 2e-3));
    CHECK(agree(cle::sobel(src), rounded(cle::sobel(cle::push(pixels))), 1e-3));
  });
}

TEST_CASE("filters refuse bad arguments, and pass empty arrays through") {
  const auto src = junk<float>(cle::shape{3, 4});
  auto wrong = junk<float>(cle::shape{4, 3});
  REQUIRE_FAILS(cle::median(src, wrong, 1), cle::shape_error, "median: dst has shape (4, 3)");
  REQUIRE_FAILS(cle::mean_filter(src, {1, -1}), cle::argument_error, "mean_filter: radius is -1");
  REQUIRE_FAILS(cle::mode(src, nan_pixel), cle::argument_error, "mode: radius is");
  REQUIRE_FAILS(cle::median(src, 5000), cle::argument_error, "the window has 100020001 pixels");
  const auto none = cle::create(cle::shape{0, 4});
  REQUIRE_FAILS(cle::convolve(src, none), cle::shape_error, "kernel of shape (0, 4) has no pixels");
  CHECK(cle::median(none, 1).shape() == none.shape());
  CHECK(cle::variance_filter(none, 3).shape() == none.shape());
  CHECK(cle::clahe(none).shape() == none.shape());
  CHECK(cle::hessian_eigenvalues(none)[1].shape() == none.shape());
}

TEST_CASE("the mean of a flat image is its value, at any radius") {
  const auto check = [](auto value) {
    const auto flat = random_pixels<decltype(value)>(cle::shape{61, 67}, 0, value, value);
    for (const int radius : {3, 20, 1000, 1000000}) {
      CAPTURE(value, radius);
      CHECK(first_difference(pulled(cle::mean_filter(cle::push(flat), radius)), flat) == -1);
      if (radius > 20) continue;
      CHECK(first_difference(
                pulled(cle::mean_filter(cle::push(flat), radius, connectivity::sphere)), flat) ==
            -1);
    }
  };
  for (const float value : {0.7F, 60003.0F, 1e30F}) check(value);
  if (cle::default_device().info().supports_double) check(0.1);
}

TEST_CASE("a box mean does not depend on where the array starts, and infinity stays local") {
  for_pixel_types<float, double>([]<class T>(T) {
    auto pixels = random_pixels<T>(cle::shape{1, 23, 41}, 17);
    if constexpr (std::is_floating_point_v<T>) pixels(0, 9, 20) = infinity;
    const auto src = cle::push(pixels);
    auto whole = cle::mean_filter(src, 3);
    CHECK(agree(whole, local::filter(local::image::of(pixels), local::box({0, 3, 3}), local::mean),
                1e-4));
    auto part = cle::mean_filter(src.region({0, 2, 5}, {1, 21, 36}), 3);
    CHECK(pulled(part.region({0, 3, 3}, {1, 18, 33})) ==
          pulled(whole.region({0, 5, 8}, {1, 18, 33})));
  });
}

TEST_CASE("means and variances can leave NaN out") {
  auto pixels = random_pixels<float>(cle::shape{1, 19, 23}, 18, 10000, 10010);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (i % 7 == 0 || i < 120) pixels.data()[i] = nan_pixel;
  }
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const cle::filter_options edge{cle::border::constant, local::nan, true};
  for (const auto shape : {connectivity::box, connectivity::sphere}) {
    for (const std::ptrdiff_t r : {1, 6, 25}) {
      CAPTURE(shape, r);
      const auto around = local::footprint({0, r, r}, shape);
      CHECK(agree(cle::mean_filter(src, r, shape, edge),
                  local::filter(in, around, local::without_nan(local::mean), edge), 4e-3));
      CHECK(agree(cle::variance_filter(src, r, shape, edge),
                  local::filter(in, around, local::without_nan(local::variance), edge), 1e-4));
    }
  }
}

TEST_CASE("a window far larger than the image costs no more than the image") {
  const auto pixels = random_pixels<std::uint8_t>(cle::shape{1, 32, 32}, 19, 3, 250);
  const auto src = cle::push(pixels);
  const auto all = as_doubles(pixels);
  const auto everywhere = [&](double value) { return local::values(all.size(), value); };
  const cle::filter_options wrap{cle::border::wrap};
  CHECK(agree(cle::variance_filter(src, 1e6, connectivity::box, wrap),
              everywhere(local::variance(all)), 0.1));
  CHECK(agree(cle::mean_filter(src, 1e6, connectivity::box, wrap), everywhere(local::mean(all)),
              1e-3));
  CHECK(
      agree(cle::maximum_filter(src, 1e6, connectivity::sphere), everywhere(local::greatest(all))));
  local::values seen;
  for (const point& p : local::box({0, 300, 300})) {
    seen.push_back(pixels(0, std::clamp<std::ptrdiff_t>(5 + p[1], 0, 31),
                          std::clamp<std::ptrdiff_t>(9 + p[2], 0, 31)));
  }
  CHECK(cle::pull(cle::median(src, 300))(0, 5, 9) == local::median(seen));
  CHECK(agree(cle::mode(src, 1e6), everywhere(local::mode(all))));
  REQUIRE_FAILS(cle::mean_filter(src, 1e6, connectivity::sphere), cle::argument_error,
                "a sphere's may be only 256");
}

TEST_CASE("Hessian eigenvalues go into any arrays, and end in zeros for a lone plane") {
  const auto src = cle::push(random_pixels<float>(cle::shape{5, 7, 9}, 13, 0, 1));
  const auto found = cle::hessian_eigenvalues(src);
  CHECK(pulled(found[0]) == pulled(cle::large_hessian_eigenvalue(src)));
  CHECK(pulled(found[2]) == pulled(cle::small_hessian_eigenvalue(src)));
  std::array outputs{junk<float>(src.shape()), src.clone(), junk<float>(src.shape())};
  cle::hessian_eigenvalues(outputs[1], outputs);
  for (std::size_t i = 0; i < 3; ++i) CHECK(pulled(outputs[i]) == pulled(found[i]));

  std::array views{outputs[0].region({0, 2, 0}, {5, 1, 9}), outputs[1].region({0, 2, 0}, {5, 1, 9}),
                   outputs[2].region({0, 2, 0}, {5, 1, 9})};
  cle::hessian_eigenvalues(src.region({0, 2, 0}, {5, 1, 9}), views);
  const auto flat = cle::hessian_eigenvalues(src.slice(1, 2));
  for (std::size_t i = 0; i < 2; ++i) CHECK(pulled(views[i]) == pulled(flat[i]));
  CHECK(agree(views[2], local::values(flat[0].size())));
}
