#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "neighbourhood.hpp"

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
    for (const point& r : {point{1, 1, 1}, point{0, 0, 0}, point{0, 2, 0}, point{3, 2, 5},
                           point{6, 7, 0}, point{0, 5, 13}}) {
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
  const auto weights = random_pixels<float>(cle::shape{1, 21, 21}, 3, -1, 1);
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
        cle::convolve(src, cle::push(weights).slice(0, 0), edge),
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

TEST_CASE("the mean of a flat image is its value, at any radius") {
  if (!cle::default_device().info().supports_double) SKIP("the device has no double");
  for (const float value : {0.7F, 60003.0F, 3e38F}) {
    const auto flat = random_pixels<float>(cle::shape{61, 67}, 0, value, value);
    for (const int radius : {3, 1000}) {
      CHECK(first_difference(pulled(cle::mean_filter(cle::push(flat), radius)), flat) == -1);
    }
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

TEST_CASE("a 3D median of radius 10 runs in several launches") {
  // Each launch gives every compute unit some work, so the volume grows with the device.
  const auto units = cle::default_device().info().compute_units;
  auto pixels = random_pixels<float>(cle::shape{units, 4, 257}, 8);
  const std::size_t plane = std::size_t{4} * 257;
  for (std::size_t i = plane; i < pixels.size(); ++i) pixels.data()[i] = pixels.data()[i % plane];
  const cle::profiler profile(cle::default_device());
  const auto got = rounded(cle::median(cle::push(pixels), 10));
  CHECK(std::ranges::count_if(profile.records(), [](const auto& call) {
          return call.name == "median_by_counting";
        }) > 1);

  const local::image first{{pixels.begin(), pixels.begin() + plane}, {1, 4, 257}};
  const auto one = local::filter(first, local::box({0, 10, 10}), local::median);
  local::values expected;
  while (expected.size() < got.size()) expected.insert(expected.end(), one.begin(), one.end());
  CHECK(first_difference(got, expected) == -1);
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

TEST_CASE("gradients, Laplace and Sobel") {
  const auto pixels = random_pixels<std::uint8_t>(cle::shape{5, 7, 35}, 12);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const auto cube = local::box({1, 1, 1});
  for (const cle::filter_options edge : {cle::filter_options{}, {cle::border::constant, 7}}) {
    const auto slope = [&](std::size_t axis) {
      point radius{};
      radius[axis] = 1;
      auto slopes = local::weighted(in, local::box(radius), {-0.5, 0, 0.5}, edge);
      const grid space(in.extents);
      for (std::size_t i = 0; i < slopes.size() && edge.border == cle::border::nearest; ++i) {
        if (space.at(i)[axis] % (space.extent(axis) - 1) == 0) slopes[i] *= 2;
      }
      return slopes;
    };
    CHECK(agree(cle::gradient_x(src, edge), slope(2)));
    CHECK(agree(cle::gradient_y(src, edge), slope(1)));
    CHECK(agree(cle::gradient_z(src, edge), slope(0)));
    for (const auto shape : {connectivity::box, connectivity::sphere}) {
      const auto around = local::footprint({1, 1, 1}, shape);
      local::values weights(around.size(), -1);
      weights[around.size() / 2] += static_cast<double>(around.size());
      CHECK(agree(cle::laplace(src, shape, edge), local::weighted(in, around, weights, edge)));
    }
    const auto magnitude = [&](const local::values& seen) {
      std::array<double, 3> parts{};
      for (std::size_t i = 0; i < 81; ++i) {
        const point& p = cube[i % 27];
        const auto smoothing = (2 - std::abs(p[0])) * (2 - std::abs(p[1])) * (2 - std::abs(p[2]));
        parts[i / 27] += static_cast<double>(smoothing * p[i / 27]) * seen[i % 27];
      }
      return std::hypot(parts[0], parts[1], parts[2]);
    };
    CHECK(agree(cle::sobel(src, edge), local::filter(in, cube, magnitude, edge), 1e-3));
  }

  const auto plane = src.region({2, 0, 0}, {1, 7, 35});
  CHECK(pulled(cle::sobel(plane)) == pulled(cle::sobel(src.slice(0, 2))));
  CHECK(pulled(cle::laplace(plane)) == pulled(cle::laplace(src.slice(0, 2))));
  CHECK(agree(cle::sobel(row_of<std::uint8_t>({1, 4, 2})), {3, 1, 2}));
}

TEST_CASE("Hessian eigenvalues have the matrix's invariants, in falling order") {
  const auto pixels = random_pixels<float>(cle::shape{5, 7, 9}, 13, 0, 1);
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  const auto second = [&](std::size_t a, std::size_t b) {
    const auto step = [&](std::ptrdiff_t along_a, std::ptrdiff_t along_b) {
      point p{};
      p[a] += along_a;
      p[b] += along_b;
      return p;
    };
    if (a == b) return local::weighted(in, {step(-1, 0), {}, step(1, 0)}, {1, -2, 1});
    return local::weighted(in, {step(1, 1), step(-1, -1), step(1, -1), step(-1, 1)},
                           {0.25, 0.25, -0.25, -0.25});
  };
  const std::array matrix{second(0, 0), second(1, 1), second(2, 2),
                          second(1, 2), second(0, 2), second(0, 1)};
  const auto found = cle::hessian_eigenvalues(src);
  const std::array roots{rounded(found[0]), rounded(found[1]), rounded(found[2])};
  const auto flat = cle::hessian_eigenvalues(src.slice(0, 0));
  const std::array flat_roots{rounded(flat[0]), rounded(flat[1])};
  double worst = 0;
  const auto expect = [&](double error) {
    worst = std::abs(error) <= worst ? worst : std::abs(error);
  };
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto [zz, yy, xx, xy, xz, yz] = std::array{matrix[0][i], matrix[1][i], matrix[2][i],
                                                     matrix[3][i], matrix[4][i], matrix[5][i]};
    const auto [a, b, c] = std::array{roots[0][i], roots[1][i], roots[2][i]};
    REQUIRE((a >= b && b >= c));
    expect(a + b + c - (xx + yy + zz));
    expect((a * b) + (b * c) + (a * c) -
           ((xx * yy) + (yy * zz) + (xx * zz) - (xy * xy) - (xz * xz) - (yz * yz)));
    expect((a * b * c) - ((xx * yy * zz) + (2 * xy * xz * yz) - (xx * yz * yz) - (yy * xz * xz) -
                          (zz * xy * xy)));
    if (i >= flat[0].size()) continue;
    REQUIRE(flat_roots[0][i] >= flat_roots[1][i]);
    expect(flat_roots[0][i] + flat_roots[1][i] - (xx + yy));
    expect((flat_roots[0][i] * flat_roots[1][i]) - ((xx * yy) - (xy * xy)));
  }
  CHECK(worst < 1e-5);

  CHECK(agree(cle::large_hessian_eigenvalue(src), roots[0]));
  CHECK(agree(cle::small_hessian_eigenvalue(src), roots[2]));
  CHECK(agree(cle::small_hessian_eigenvalue(src.region({0, 0, 0}, {1, 7, 9})), flat_roots[1]));
  std::array outputs{junk<float>(src.shape()), src.clone(), junk<float>(src.shape())};
  cle::hessian_eigenvalues(outputs[1], outputs);
  for (std::size_t i = 0; i < 3; ++i) CHECK(agree(outputs[i], roots[i]));
}

TEST_CASE("clahe equalises a window around each pixel") {
  auto pixels = random_pixels<std::uint16_t>(cle::shape{3, 11, 19}, 14, 100, 355);
  pixels(0, 0, 0) = 100;
  pixels(2, 5, 5) = 355;
  const auto src = cle::push(pixels);
  const auto in = local::image::of(pixels);
  CHECK(agree(cle::clahe(src), local::clahe(in, 8, 0.01, 100, 355), 1e-3));
  CHECK(agree(cle::clahe(src, {5, 0.5}), local::clahe(in, 5, 0.5, 100, 355), 1e-3));
  CHECK(agree(cle::clahe(src, {3, 0.02, 150, 235}), local::clahe(in, 3, 0.02, 150, 235), 1e-3));
  CHECK(agree(cle::clahe(src, {.maximum_intensity = 185}), local::clahe(in, 8, 0.01, 100, 185),
              1e-3));
  CHECK(agree(cle::clahe(row_of<std::uint16_t>({7, 7, 7})), {7, 7, 7}));
  REQUIRE_FAILS(cle::clahe(src, {.tile_size = 0}), cle::argument_error, "clahe: tile_size is 0");
  REQUIRE_FAILS(cle::clahe(src, {.clip_limit = -1}), cle::argument_error, "clip_limit -1");
  REQUIRE_FAILS(cle::clahe(src, {.minimum_intensity = 400}), cle::argument_error,
                "from 400 to 355");
}

TEST_CASE("filters take views, other output types, and their own input as the output") {
  const auto pixels = random_pixels<std::uint16_t>(cle::shape{4, 9, 11}, 15, 0, 400);
  const auto src = cle::push(pixels);
  const auto expected = pulled(cle::median(src, 1));
  auto same = src.clone();
  cle::median(same, same, 1);
  CHECK(pulled(same) == expected);

  CHECK(agree(cle::median(src + 0, 1), {expected.begin(), expected.end()}));
  if (cle::default_device().info().supports_images) {
    auto texture = cle::push<cle::memory_type::image>(pixels);
    cle::median(texture, texture, 1);
    CHECK(pulled(texture) == expected);
  }

  auto larger = junk<std::uint8_t>(cle::shape{5, 10, 12});
  const auto part = larger.region({1, 1, 1}, src.shape());
  cle::median(src, part, 1);
  local::values saturated(expected.begin(), expected.end());
  for (double& value : saturated) value = std::min(value, 255.0);
  CHECK(agree(part, saturated));

  auto means = local::filter(local::image::of(pixels),
                             local::footprint({3, 3, 3}, connectivity::sphere), local::mean);
  for (double& value : means) value = std::rint(value);
  cle::mean_filter(src, same, 3, connectivity::sphere);
  CHECK(agree(same, means));

  auto kernel = row_of<float>({1, 2, 3});
  cle::convolve(row_of<float>({0, 1, 1}), kernel, kernel);
  CHECK(agree(kernel, {1, 3, 6}));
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
