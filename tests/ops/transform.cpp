#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <set>
#include <utility>
#include <vector>

#include <clespan/ops/layout/reorder.hpp>
#include <clespan/ops/transform.hpp>

#include "geometry_reference.hpp"

using namespace geometry;

namespace {

constexpr auto nearest = cle::interpolation::nearest;
constexpr auto linear = cle::interpolation::linear;
constexpr auto cubic = cle::interpolation::cubic;
constexpr auto quadratic = cle::interpolation::quadratic;
constexpr auto quartic = cle::interpolation::quartic;
constexpr auto quintic = cle::interpolation::quintic;
constexpr double slack = 1e-4;  // of values up to 100

int order_of(cle::interpolation method) {
  return std::array{0, 1, 3, 2, 4, 5}.at(static_cast<std::size_t>(method));
}

/// Positions in a row, as map_coordinates takes them.
cle::device_array<float, 2> along_row(const std::vector<float>& positions) {
  return cle::push(cle::mdspan(positions.data(), 1, positions.size()));
}

/// Undoes a turn that takes axis `from` toward axis `toward`, about `centre`.
point turned_back(point p, std::size_t from, std::size_t toward, double degrees, point centre) {
  const double angle = degrees * std::numbers::pi / 180;
  const double u = p[from] - centre[from];
  const double v = p[toward] - centre[toward];
  p[from] = centre[from] + (u * std::cos(angle)) + (v * std::sin(angle));
  p[toward] = centre[toward] + (v * std::cos(angle)) - (u * std::sin(angle));
  return p;
}

}  // namespace

TEST_CASE("each interpolation matches the reference, in planes and across them") {
  const auto src = speckles(cle::shape{9, 10, 13});
  const point middle{4.5, 5, 6.5};
  for (const auto method : {nearest, linear, cubic}) {
    INFO(order_of(method));
    const auto expected = [&](const std::function<point(const point&)>& source_of) {
      return resampled(src, {9, 10, 13}, order_of(method), source_of);
    };
    CHECK(same(cle::rotate(src, {28, 0, 0}, {.interpolation = method}),
               expected([&](const point& p) { return turned_back(p, 2, 1, 28, middle); }), slack));
    CHECK(
        same(cle::rigid_transform(src, {0.3, -1.2, 2.1}, {10, 20, -35}, {.interpolation = method}),
             expected([&](const point& p) {
               const point q = turned_back({p[0] - 0.3, p[1] + 1.2, p[2] - 2.1}, 2, 1, 10, middle);
               return turned_back(turned_back(q, 0, 2, 20, middle), 1, 0, -35, middle);
             }),
             slack));
    CHECK(same(cle::translate(src, {-1, 0.25, 0}, {.interpolation = method}),
               expected([](const point& p) { return point{p[0] + 1, p[1] - 0.25, p[2]}; }), slack));
    CHECK(same(cle::scale(src, {1, 0.7, 1.9},
                          {.interpolation = method, .centered = false, .antialias = false}),
               expected([](const point& p) { return point{p[0], p[1] / 0.7, p[2] / 1.9}; }),
               slack));
  }
}

TEST_CASE("a matrix maps the source to the result, in the order of the shape") {
  const auto plane = speckles(cle::shape{7, 11});
  const cle::affine_matrix<2> shear{2, 0, 1, -0.5, 1, 3, 0, 0, 1};
  const auto expected = [&](const voxel& size, double y_shift, double x_shift) {
    return resampled(plane, size, 1, [&](const point& p) {
      const double y = (p[1] - y_shift) / 2;
      return point{p[0], y, p[2] - x_shift + (y / 2)};
    });
  };
  CHECK(same(cle::affine_transform(plane, shear, {.interpolation = linear}),
             expected({1, 7, 11}, 1, 3), slack));
  CHECK(same(cle::affine_transform(plane, shear, {.interpolation = linear, .resize = true}),
             expected({1, 14, 15}, 0, 3.5), slack));
  CHECK(same(cle::affine_transform(plane, shear, {.interpolation = linear, .size = {{35, 67}}}),
             expected({1, 35, 67}, 1, 3), slack));
}

TEST_CASE("the identity and four quarter turns change no bit") {
  const std::int64_t odd = (std::int64_t{1} << 62) + 1;
  for (const auto method : {nearest, linear, cubic}) {
    CHECK(pulled(cle::scale(row_of({odd, -odd}), 1, {.interpolation = method})) ==
          std::vector{odd, -odd});
    const auto special = row_of({1.F, INFINITY, NAN, 2.F});
    CHECK(same(cle::translate(special, 0, {.interpolation = method}), special));

    auto plane = speckles(cle::shape{37, 70});
    const grid before(plane);
    for (int turn = 0; turn < 4; ++turn) {
      plane = cle::rotate(plane, 90, {.interpolation = method, .resize = true});
      if (turn > 0) continue;
      CHECK(same(plane, {{1, 70, 37}, [&](voxel at) { return before({0, 36 - at[2], at[1]}); }}));
    }
    CHECK(same(plane, before));
  }
}

TEST_CASE("nearest invents no labels, and takes the later pixel on a tie") {
  const auto labels = row_of<std::uint32_t>({16777217, 4000000001, 5, 16777219, 4000000003, 7});
  const auto turned = pulled(cle::scale(labels.reshape(cle::shape{2, 3}), 3.7, {.resize = true}));
  const auto before = pulled(labels);
  CHECK(std::set(turned.begin(), turned.end()) == std::set(before.begin(), before.end()));
  CHECK(pulled(cle::scale(row_of({1.F, 2.F, 3.F, 4.F}), 1.5, {.resize = true})) ==
        std::vector<float>{1, 2, 2, 3, 4, 4});
}

TEST_CASE("positions stay exact at the end of a long axis") {
  const auto src = speckles(cle::shape{300007});
  const grid in(src);
  CHECK(same(cle::translate(src, 0.3, {.interpolation = linear}),
             {in.size, [&](voxel at) { return (0.7 * in(at)) + (0.3 * in({0, 0, at[2] - 1})); }},
             slack));
}

TEST_CASE("every pixel type is interpolated, and integers are rounded once") {
  for_pixel_types<std::uint16_t, double>([]<class T>(T) {
    const auto src = speckles<T>(cle::shape{5, 6});
    const auto expected = [&](int order) {
      return resampled(src, {1, 5, 6}, order,
                       [](const point& p) { return point{p[0], p[1] - 0.3, p[2] - 0.3}; });
    };
    const double exact = std::is_same_v<T, double> ? 1e-11 : slack;
    CHECK(same(cle::translate(src, 0.3, {.interpolation = linear}), expected(1),
               std::is_integral_v<T> ? 0.5 + slack : exact));
    CHECK(same(cle::translate<cle::detail::real_of<T>>(src, 0.3, {.interpolation = cubic}),
               expected(3), exact));
  });
}

TEST_CASE("resampling keeps a flat CT flat, up to its edges") {
  const auto check = []<class T>(T) {
    const std::vector<T> air(std::size_t{4} * 5 * 7, -1000);
    const auto ct = cle::push(cle::mdspan(air.data(), 4, 5, 7));
    const auto is_air = [](const auto& result, double tolerance = 0) {
      const grid found(result);
      return same(found, {found.size, [](const voxel&) { return -1000; }}, tolerance);
    };
    CHECK(is_air(cle::make_isotropic(ct, {3, 1, 1})));
    CHECK(is_air(cle::make_anisotropic(ct, {1, 2, 3}), 1e-3));
    CHECK(is_air(cle::scale(ct, 1.7, {.interpolation = linear, .centered = false})));
    if (std::is_integral_v<T> && !support::full()) return;
    CHECK(is_air(cle::scale(ct, 2.5, {.interpolation = cubic, .resize = true}), 1e-2));
    for (const auto method : {nearest, linear, cubic}) {
      CHECK(
          is_air(cle::rotate(ct, {30, 10, 0}, {.interpolation = method, .constant = -1000}), 1e-3));
    }
  };
  check(std::int16_t{});
  check(0.F);
}

TEST_CASE("every border extends the source as it does for a filter") {
  const std::vector<float> pixels{3, 50, 8, 21, 99};
  const auto src = cle::push(pixels);
  constexpr std::int64_t margin = 80;
  using cle::border;
  for (const cle::border mode :
       {border::nearest, border::reflect, border::mirror, border::wrap, border::constant}) {
    const auto beyond = [&](std::int64_t x) -> double {
      while (x < 0 || x > 4) {
        if (mode == border::constant) return 40;
        if (mode == border::nearest) x = x < 0 ? 0 : 4;
        if (mode == border::reflect) x = x < 0 ? -1 - x : 9 - x;
        if (mode == border::mirror) x = x < 0 ? -x : 8 - x;
        if (mode == border::wrap) x += x < 0 ? 5 : -5;
      }
      return pixels[static_cast<std::size_t>(x)];
    };
    const grid extended({1, 1, 5 + (2 * margin)}, [&](voxel at) { return beyond(at[2] - margin); });
    for (const auto method : {nearest, linear, quadratic, cubic, quartic, quintic}) {
      const bool is_usual =
          method == (mode == border::mirror || mode == border::constant ? linear : cubic);
      const bool is_sampled = (method == quadratic && mode == border::constant) ||
                              (method == quartic && mode == border::nearest);
      if (!support::full() && !is_usual && !is_sampled) continue;
      for (const double shift : {1.3, -22.6}) {
        CAPTURE(mode, method, shift);
        CHECK(same(
            cle::translate(src, shift, {method, mode, 40}),
            resampled(extended, {1, 1, 5}, order_of(method),
                      [&](const point& p) { return point{p[0], p[1], p[2] - shift + margin}; }),
            slack));
      }
    }
  }
}

TEST_CASE("shrinking averages what it drops, unless it picks the nearest pixel") {
  std::vector<float> stripes(30);
  for (std::size_t x = 1; x < stripes.size(); x += 3) stripes[x] = 90;
  const auto src = cle::push(stripes);
  const std::vector<float> mean(10, 30);
  const std::vector<float> picked(10, 90);
  CHECK(first_difference(pulled(cle::make_anisotropic(src, 3, {.current_spacing = 1})), mean,
                         slack) == -1);
  CHECK(first_difference(pulled(cle::affine_transform(src, {1.0 / 3, 0, 0, 1},
                                                      {.interpolation = linear, .resize = true})),
                         mean, slack) == -1);
  CHECK(pulled(cle::make_anisotropic(src, 3, {1, nearest})) == picked);
  CHECK(pulled(cle::make_anisotropic(src, 3, {.current_spacing = 1, .antialias = false})) ==
        picked);
  CHECK(first_difference(pulled(cle::make_isotropic(src, 1, {.target_spacing = 1e6})),
                         std::vector{30.0}, 3) == -1);
}

TEST_CASE("a selected real is truncated, and an interpolated one rounded") {
  const auto src = row_of({1.75F, 2.75F});
  CHECK(pulled(cle::translate<std::uint8_t>(src, 0)) == std::vector<std::uint8_t>{1, 2});
  CHECK(pulled(cle::translate<std::uint8_t>(src, 0, {linear})) == std::vector<std::uint8_t>{2, 3});
}

TEST_CASE("deskewing follows the voxel size and the scale") {
  const auto src = speckles(cle::shape{9, 14, 5});
  const auto result = cle::deskew_y(src, 35, {.voxel_size = {0.85, 0.5, 0.1}});

  CHECK(same(cle::deskew_x(cle::transpose_xy(src), 35, {.voxel_size = {0.85, 0.1, 0.5}}),
             cle::transpose_xy(result), slack));

  // Three times as many pixels put every third centre where one was.
  const grid large(cle::deskew_y(src, 35, {.voxel_size = {0.85, 0.5, 0.1}, .scale_factor = 3}));
  CHECK(large.size == voxel{24, 80, 15});
  CHECK(same(result,
             {{8, 27, 5},
              [&](voxel at) { return large({(3 * at[0]) + 1, (3 * at[1]) + 1, (3 * at[2]) + 1}); }},
             slack));
}

TEST_CASE("a transform may write over its input, or into an image") {
  auto plane = speckles(cle::shape{35, 41});
  const grid expected(cle::rotate(plane, 20, {.interpolation = linear}));
  if (cle::default_device().info().supports_images) {
    auto image = cle::create_like<cle::memory_type::image>(plane);
    cle::copy(plane, image);
    cle::rotate(image, image, 20, {.interpolation = linear});
    CHECK(same(image, expected));
  }
  cle::rotate(plane, plane, 20, {.interpolation = linear});
  CHECK(same(plane, expected));
  cle::translate(plane, plane, 1e12);
  CHECK(pulled(plane) == std::vector<float>(plane.size()));
  CHECK(cle::rotate(plane.region({}, {0, 4}), 20).empty());
}

TEST_CASE("a source may end at its outermost centres") {
  const auto src = row_of({10.F, 20.F, 50.F});
  CHECK(same(cle::translate(src, 0.25, {linear, {}, NAN, true}), row_of({NAN, 17.5F, 42.5F})));
  // The first pixel and the last are then one place.
  CHECK(pulled(cle::map_coordinates(src, along_row({-0.25, 0, 2, 2.25, 2.75, 4e9}),
                                    {nearest, cle::border::wrap, 0, true})) ==
        std::vector<float>{50, 10, 50, 10, 20, 10});
}

TEST_CASE("a warp reads each pixel from where the field points") {
  const auto src = speckles(cle::shape{37, 70});
  const auto field = cle::push(support::random_pixels<float>(cle::shape{2, 37, 70}, 2, -4, 4));
  const grid moves(field);
  const auto source_of = [&](const point& p) {
    const auto y = static_cast<std::int64_t>(p[1]);
    const auto x = static_cast<std::int64_t>(p[2]);
    return point{p[0], p[1] + moves({0, y, x}), p[2] + moves({1, y, x})};
  };
  for (const auto method : {linear, quintic}) {
    CHECK(same(cle::warp(src, field, {method}),
               resampled(src, {1, 37, 70}, order_of(method), source_of), 3 * slack));
  }
}

TEST_CASE("any coordinate is safe, and keeps the bits of a label") {
  const auto labels = row_of<std::uint32_t>({16777217, 4000000001, 5});
  const auto wild = along_row({NAN, INFINITY, -INFINITY, 0.5, 3e9, -0x1p40F, 0x1p40F});
  using ids = std::vector<std::uint32_t>;
  CHECK(pulled(cle::map_coordinates(labels, wild, {nearest, cle::border::wrap, 9})) ==
        ids{9, 9, 9, 4000000001, 16777217, 5, 4000000001});
  const std::vector<std::int64_t> whole{INT64_MIN, 1, INT64_MAX};
  CHECK(pulled(cle::map_coordinates(labels, cle::push(cle::mdspan(whole.data(), 1, 3)),
                                    {nearest, cle::border::nearest})) ==
        ids{16777217, 4000000001, 5});
  CHECK(pulled(cle::map_coordinates(row_of({1.F, 3.F}), along_row({3e38F, -3e38F, NAN, 0.5}))) ==
        std::vector<float>{0, 0, 0, 2});
}

TEST_CASE("the coefficients of a spline serve many lookups, and a NaN stays local") {
  auto pixels = support::random_pixels<float>(cle::shape{90}, 1, 1, 100);
  pixels[60] = NAN;
  const auto coefficients = cle::spline_filter(cle::push(pixels), {quintic});
  CHECK(same(cle::map_coordinates(coefficients, along_row({0, 7, 60, 89}),
                                  {quintic, cle::border::mirror, 0, false, false}),
             row_of({pixels[0], pixels[7], NAN, pixels[89]}), slack));
}

TEST_CASE("block means do not fade at the edge, and lose nothing in large blocks") {
  CHECK(pulled(cle::downscale_local_mean(row_of({1.F, 2.F, 6.F, INFINITY, 1.F, 1.F, 8.F}), 3)) ==
        std::vector<float>{3, INFINITY, 8});
  const std::vector<float> flat(std::size_t{301} * 333, 65000.3F);
  const auto plane = cle::push(cle::mdspan(flat.data(), 301, 333));
  CHECK(pulled(cle::downscale_local_mean(plane, {299, 1e15})) == std::vector(2, flat[0]));
  CHECK(pulled(cle::downscale_local_mean(plane, 7)) == std::vector(std::size_t{43} * 48, flat[0]));
  const std::int64_t odd = (std::int64_t{1} << 62) + 1;
  CHECK(pulled(cle::downscale_local_mean<std::int64_t>(row_of({odd}), 2)) == std::vector{odd});
}

TEST_CASE("a pyramid ends where its shape stays, and a flat image has no detail") {
  const std::vector<float> flat(std::size_t{5} * 11, 65000);
  const auto plane = cle::push(cle::mdspan(flat.data(), 5, 11));
  std::vector<cle::shape<2>> shapes;
  for (const auto& level : cle::pyramid_gaussian(plane)) {
    shapes.push_back(level.shape());
    CHECK(pulled(level) == std::vector<float>(level.size(), 65000));
  }
  CHECK(shapes == std::vector<cle::shape<2>>{{5, 11}, {3, 6}, {2, 3}, {1, 2}, {1, 1}});
  const auto details = cle::pyramid_laplacian(plane, 1, {1, 2});
  REQUIRE(details.size() == 2);
  CHECK(details[1].shape() == cle::shape{5, 6});
  CHECK(pulled(details[1]) == std::vector<float>(30));
  CHECK(cle::rescale(plane, {0.5, 0.01}).shape() == cle::shape{2, 1});

  const auto labels = row_of<std::uint32_t>({1, 16777217, 2, 4000000001});
  CHECK(pulled(cle::pyramid_gaussian<std::uint32_t>(labels, 1, 2, {.interpolation = nearest})[1]) ==
        std::vector<std::uint32_t>{16777217, 4000000001});
}

TEST_CASE("frames are resampled one by one, and may share a field") {
  const auto film = speckles(cle::shape{3, 6, 8});
  const auto frames = cle::as_frames(film);
  const auto field = cle::push(support::random_pixels<float>(cle::shape{2, 6, 8}, 2, -2, 2));
  CHECK(same(cle::warp(frames, field)[2], cle::warp(frames[2], field)));
  CHECK(same(cle::rotate(frames, 20)[1], cle::rotate(frames[1], 20)));
  CHECK(same(cle::downscale_local_mean(frames, 2).stack(),
             cle::downscale_local_mean(film, {1, 2, 2})));
}

TEST_CASE("transforms refuse what has no result") {
  const auto plane = speckles(cle::shape{5, 7});
  const auto stack = speckles(cle::shape{3, 5, 7});
  auto other = speckles(cle::shape{7, 5});
  using cle::argument_error;
  REQUIRE_FAILS(cle::affine_transform(plane, {0.1, 0.3, 0, 0.3, 0.9, 0, 0, 0, 1}), argument_error,
                "affine_transform: the transform is singular");
  REQUIRE_FAILS(cle::affine_transform(plane, {1, 0, 0, 0, 1, 0, 2, 0, 1}), argument_error,
                "last row");
  REQUIRE_FAILS(cle::scale(plane, {1, 0}), argument_error, "scale: the transform is singular");
  REQUIRE_FAILS(cle::scale(plane, 1e12, {.resize = true}), cle::shape_error, "pixels long");
  REQUIRE_FAILS(cle::rotate(plane, NAN), argument_error, "rotate: angle holds nan");
  REQUIRE_FAILS(cle::translate(plane, 1e300), argument_error, "pixels away");
  REQUIRE_FAILS(cle::translate(plane, 0.5, {.interpolation = cubic, .constant = NAN}),
                argument_error, "constant is nan");
  REQUIRE_FAILS(cle::rotate(plane, other, 90), cle::shape_error, "rotate: dst has shape (7, 5)");
  REQUIRE_FAILS(cle::make_isotropic(plane, {1, -1}), argument_error, "current_spacing is -1");
  REQUIRE_FAILS(cle::make_anisotropic(plane, 0), argument_error, "target_spacing is 0");
  REQUIRE_FAILS(cle::deskew_x(stack, 0), argument_error, "deskew_x: angle is 0");
  REQUIRE_FAILS(cle::deskew_y(stack, 30, {.scale_factor = 0}), argument_error, "scale_factor is 0");
  REQUIRE_FAILS(cle::rescale(plane, {1, NAN}), argument_error, "rescale: scale is nan");
  REQUIRE_FAILS(cle::rescale(plane, 1e300), cle::shape_error, "pixels long");
  REQUIRE_FAILS(cle::downscale_local_mean(plane, 0), argument_error, "factors holds 0");
  REQUIRE_FAILS(cle::downscale_local_mean(plane, 1.5), argument_error, "whole number");
  REQUIRE_FAILS(cle::pyramid_reduce(plane, 0.5), argument_error, "downscale is 0.5");
  REQUIRE_FAILS(cle::pyramid_expand(plane, 1), argument_error, "upscale is 1");
  REQUIRE_FAILS(cle::pyramid_gaussian(plane, -2), argument_error, "max_layer is -2");
  REQUIRE_FAILS(cle::pyramid_laplacian(plane, 0, 2, {.sigma = -1}), argument_error, "sigma is -1");
  REQUIRE_FAILS(cle::warp(plane, stack), cle::shape_error, "warp: field has shape (3, 5, 7)");
  REQUIRE_FAILS(cle::map_coordinates(plane, other), cle::shape_error, "coordinates has shape");
  REQUIRE_FAILS(cle::spline_filter(plane, {quartic, cle::border::constant, INFINITY}),
                argument_error, "constant is inf");
}
