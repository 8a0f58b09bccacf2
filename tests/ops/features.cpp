// Ridges, edges and orientations; running totals and products; labels by value, the positions of
// their extremes, and chamfer distances.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <numbers>
#include <vector>

#include <catch2/catch_approx.hpp>

#include <clespan/ops/features.hpp>

#include "line_reference.hpp"

using namespace reference;
using Catch::Approx;

namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinite = std::numeric_limits<float>::infinity();
using extents = cle::shape<3>;

template <class T = float>
cle::device_array<T, 3> drawn(const extents& size,
                              const std::function<double(double, double, double)>& pixel) {
  cle::host_array<T, 3> pixels(size);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const point p = grid(size).at(i);
    pixels[i] = static_cast<T>(
        pixel(static_cast<double>(p[0]), static_cast<double>(p[1]), static_cast<double>(p[2])));
  }
  return cle::push(pixels);
}

double bump(double distance, double width) {
  return std::exp(-0.5 * std::pow(distance / width, 2));
}

template <class Array>
bool is_all_zero(const Array& array) {
  return std::ranges::all_of(pulled(array), [](auto value) { return value == 0; });
}

}  // namespace

TEST_CASE("ridge filters find lines of their polarity, and none in a flat image") {
  support::skip_if_sparing();
  const auto lines = drawn({1, 9, 90}, [](double, double, double x) {
    return -100 * (bump(x - 15, 1.5) + bump(x - 60, 6));
  });
  const auto plain = cle::pull(cle::frangi(lines, {.sigmas = {2, 8}}));
  const auto scaled = cle::pull(cle::frangi(lines, {.sigmas = {2, 8}, .scale_normalized = true}));
  CHECK(plain(0, 4, 15) == Approx(1 - std::exp(-2)));
  CHECK(plain(0, 4, 60) < 0.2);
  CHECK(scaled(0, 4, 60) == Approx(scaled(0, 4, 15)).epsilon(0.02));
  CHECK(cle::pull(cle::frangi(lines, {.sigmas = {2}, .black_ridges = false}))(0, 4, 15) == 0);
  CHECK(cle::pull(cle::meijering(lines, {.sigmas = {2}}))(0, 4, 15) == Approx(1));

  const auto flat = drawn({1, 9, 30}, [](auto...) { return 65000.3; });
  CHECK(is_all_zero(cle::frangi(flat)));
  CHECK(is_all_zero(cle::meijering(flat)));
  CHECK(is_all_zero(cle::canny(flat)));
  CHECK(is_all_zero(cle::structure_tensor_coherence(flat)));
}

TEST_CASE("an offset changes no feature, and NaN and infinity stay local") {
  support::skip_if_sparing();
  auto pixels = support::random_pixels<std::int64_t>(extents{1, 20, 50}, 1, 0, 6);
  const auto low = cle::push<float>(pixels);
  for (auto& value : pixels) value += 65000;
  const auto high = cle::push<float>(pixels);
  CHECK(pulled(cle::canny(high)) == pulled(cle::canny(low)));
  CHECK(pulled(cle::frangi(high, {.sigmas = {1}})) == pulled(cle::frangi(low, {.sigmas = {1}})));

  for (const float bad : {no_number, infinite}) {
    const auto spoilt = drawn({1, 9, 50}, [&](double, double y, double x) {
      return x == 3 && y == 4 ? bad : -bump(x - 35, 2);
    });
    const auto neurites = cle::pull(cle::meijering(spoilt, {.sigmas = {1, 2}}));
    CHECK((std::isnan(neurites(0, 4, 3)) && neurites(0, 4, 35) == Approx(1)));
    CHECK(cle::pull(cle::frangi(spoilt, {.sigmas = {2}}))(0, 4, 35) == Approx(1 - std::exp(-2)));
    CHECK(std::ranges::count(pulled(cle::canny(spoilt)), 1) == 14);  // both flanks
  }

  if (!support::full()) return;
  for (auto& value : pixels) value += std::int64_t{1} << 60U;
  CHECK(pulled(cle::canny(cle::push(pixels))) == pulled(cle::canny(low)));
}

TEST_CASE("Canny's edges of a ball are a thin closed surface, and a ramp has none") {
  support::skip_if_sparing();
  const auto radius = [](double z, double y, double x) {
    return std::hypot(z - 10.2, y - 9.9, x - 10.4);
  };
  const auto ball = drawn({21, 21, 21}, [&](auto... p) { return std::tanh(radius(p...) - 6); });
  const auto edges = cle::pull(cle::canny(ball));
  const auto radii = pulled(drawn(edges.shape(), radius));
  std::vector<double> others;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (edges[i] != 0) CHECK(std::abs(radii[i] - 5.8) < 1);
    others.push_back(edges[i] == 0 ? 1 : 0);
  }
  CHECK(std::ranges::max(components(others, edges.shape(), false)) == 2);

  const auto ramp = drawn({1, 9, 12}, [](double, double, double x) { return x; });
  CHECK(is_all_zero(cle::canny(ramp, 0, {.low_threshold = 1}).region({0, 0, 2}, {1, 9, 8})));
  const auto steps = drawn({1, 5, 40}, [](double, double, double x) {
    return std::tanh(x - 10) + (5 * std::tanh(x - 30));
  });
  const auto strongest =
      cle::pull(cle::canny(steps, 1, {.low_threshold = 0.9, .use_quantiles = true}));
  CHECK((strongest(0, 2, 10) == 0 && strongest(0, 2, 30) == 1));
}

TEST_CASE("the structure tensor follows stripes and fibres") {
  support::skip_if_sparing();
  const auto stripes =
      drawn({17, 1, 17}, [](double z, double, double x) { return std::sin((x - z) / 2); });
  CHECK(cle::pull(cle::structure_tensor_orientation(stripes))(8, 0, 8) ==
        Approx(std::numbers::pi / 4));
  CHECK(cle::pull(cle::structure_tensor_coherence(stripes))(8, 0, 8) == Approx(1));
  const auto tensor = cle::structure_tensor(stripes);
  CHECK((is_all_zero(tensor[1]) && is_all_zero(tensor[3]) && is_all_zero(tensor[4])));
  CHECK(cle::pull(tensor[2])(8, 0, 8) == Approx(-cle::pull(tensor[5])(8, 0, 8)));

  const auto direction = [](const auto& volume) {
    const auto parts = cle::structure_tensor_direction(volume);
    return std::array{cle::pull(parts[0])(6, 6, 6), cle::pull(parts[1])(6, 6, 6),
                      cle::pull(parts[2])(6, 6, 6)};
  };
  const auto fibre = direction(drawn({13, 13, 13}, [](double z, double y, double x) {
    return bump(std::hypot(y - 6, x - z), 2);
  }));
  CHECK(first_difference(fibre, std::array{std::sqrt(0.5), 0.0, std::sqrt(0.5)}, 1e-4) == -1);
  const auto in_sheet = direction(
      drawn({13, 13, 13}, [](double z, double y, double x) { return std::sin((x + y + z) / 3); }));
  CHECK(in_sheet[0] + in_sheet[1] + in_sheet[2] == Approx(0).margin(1e-4));
  CHECK(std::hypot(in_sheet[0], in_sheet[1], in_sheet[2]) == Approx(1));
}

TEST_CASE("running sums and extremes hold for long and short lines along each axis") {
  for (const extents size : {extents{1, 1, 140001}, extents{2, 70001, 2}, extents{3, 5, 2500},
                             extents{1100, 7, 3}, extents{1, 1, 1}}) {
    const auto pixels = support::random_pixels<std::int16_t>(size, 1, -30000, 32000);
    const auto array = cle::push(pixels);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      CAPTURE(size, axis);
      CHECK(first_difference(pulled(cle::cumulative_sum(array, axis)),
                             running<std::int64_t>(pixels, axis, std::plus<>())) == -1);
      if (!support::full()) continue;
      CHECK(first_difference(pulled(cle::cumulative_max(array, axis)),
                             running<int>(pixels, axis, std::ranges::max)) == -1);
    }
  }
  CHECK(cle::cumulative_sum(cle::create<float>(cle::shape{0, 3}), 1).empty());
}

TEST_CASE("only the result of a product overflows, and NaN is left out") {
  constexpr std::int64_t big = std::int64_t{1} << 31U;
  CHECK(pulled(cle::cumulative_product(
            row_of<std::int64_t>({big + 1, -big - 1, 1, -1, 2, -1, 4, 0}), 0)) ==
        std::vector<std::int64_t>{big + 1, -(big + 1) * (big + 1), -(big + 1) * (big + 1),
                                  (big + 1) * (big + 1), INT64_MAX, INT64_MIN, INT64_MIN, 0});
  CHECK(pulled(
            cle::cumulative_product(row_of({no_number, 0x1p100F, 0x1p100F, 0x1p-120F, -3.F}), 0)) ==
        std::vector{1.F, 0x1p100F, infinite, 0x1p80F, -0x3p80F});

  if (support::sparing()) return;
  std::vector<float> factors(40000, 0x1p100F);
  std::fill(factors.begin() + 20000, factors.end(), 0x1p-100F);
  factors.push_back(7);
  CHECK(cle::product_of_all_pixels(cle::push(factors)) == 7);
  CHECK(cle::product_of_all_pixels(cle::create<float>(cle::shape{0})) == 1);

  if (!support::full()) return;
  CHECK(cle::product_of_all_pixels(cle::push(std::vector<std::uint8_t>(40, 3))) ==
        12157665459056928801U);
  CHECK(cle::product_of_all_pixels(cle::push(std::vector<std::uint8_t>(64, 2))) == UINT64_MAX);
  const cle::tiled_volume cut(std::vector<std::int8_t>{2, -3, 5, 7, 11}, {.largest_tile = {2}});
  CHECK(cle::pull(cle::product_x_projection(cut))[0] == -2310);
}

TEST_CASE("labels by value are those of a flood fill") {
  for (const extents size : {extents{5, 37, 67}, extents{40, 70, 3}, extents{1, 2, 9000}}) {
    auto pixels = support::random_pixels<std::uint8_t>(size, 2, 0, 5);
    for (std::size_t i = 1; i < pixels.size(); ++i) {
      if (i % 4096 < 2000 && pixels[i] > 2) pixels[i] = pixels[i - 1];
    }
    for (const int axes : {1, 2, 3}) {
      for (const double background : {0.0, 2.0, -1.0}) {
        CAPTURE(size, axes, background);
        CHECK(first_difference(pulled(cle::label_by_value(cle::push(pixels), {axes, background})),
                               equal_parts(pixels, axes, background)) == -1);
      }
    }
  }
  const auto stripes = drawn<std::uint8_t>(
      {2, 3, 3000}, [](double, double y, double x) { return 1 + std::fmod(x + (2 * y), 4); });
  CHECK(pulled(cle::label_by_value(stripes, {.connectivity = 1})).back() == 9000);

  if (!support::full()) return;
  CHECK(pulled(cle::label_by_value(cle::as_frames(stripes))[1]).back() == 9000);
  auto narrow = junk<std::uint8_t>(stripes.shape());
  REQUIRE_FAILS(cle::label_by_value(stripes, narrow), cle::argument_error, "9000 objects");
  CHECK(pulled(cle::label_by_value(row_of({no_number, no_number, 0.F, -0.F, 1.5F, 1.25F}))) ==
        std::vector<std::uint32_t>{1, 1, 0, 0, 2, 3});
}

TEST_CASE("an object's extreme lies at the first of equal pixels") {
  if (!support::full()) SKIP("the case row stands in for it");
  using enum cle::property;
  const auto labels = row_of<std::uint32_t>({0, 9, 4, 9, 9, 4, 9, 7, 7});
  const auto positions = [&](const auto& values) {
    const cle::table rows = cle::measure_objects(labels, values, {min_position, max_position});
    std::vector<double> all;
    for (const char* name : {"min_position_x", "max_position_x"})
      std::ranges::copy(rows.numbers(name), std::back_inserter(all));
    return all;
  };
  CHECK(positions(row_of<float>({-9, no_number, 0, 2, 1, -0.F, 1, no_number, no_number})) ==
        std::vector<double>{2, 7, 4, 2, 7, 3});

  constexpr std::int64_t far_out = std::int64_t{1} << 60U;
  CHECK(positions(row_of<std::int64_t>({0, 5, far_out + 1, 5, 5, far_out, 5, 1, 2})) ==
        std::vector<double>{5, 7, 1, 2, 8, 1});
}

TEST_CASE("chamfer distances hold far from the zeros, and without any") {
  for (const extents size :
       {extents{23, 30, 17}, extents{1, 300, 41}, extents{150, 2, 3}, extents{1, 1, 90}}) {
    auto mask = support::random_pixels<std::uint8_t>(size, 3, 1, 9);
    for (const std::size_t seventh : {1U, 5U, 6U}) mask[(seventh * mask.size() / 7) + seventh] = 0;
    for (const auto metric : {cle::chamfer_metric::chessboard, cle::chamfer_metric::taxicab}) {
      CAPTURE(size, metric);
      CHECK(first_difference(pulled(cle::distance_transform_cdt(cle::push(mask), metric)),
                             steps_to_zeros(mask, metric)) == -1);
    }
  }

  if (!support::full()) return;
  auto line = support::random_pixels<std::uint8_t>(extents{1, 70000, 2}, 3, 1, 9);
  CHECK(pulled(cle::distance_transform_cdt(cle::push(line))).front() == UINT32_MAX);
  line[0] = 0;
  CHECK(pulled(cle::distance_transform_cdt(cle::push(line), cle::chamfer_metric::taxicab)).back() ==
        70000);
}

TEST_CASE("bad parameters of features are refused by name") {
  const auto a = junk<float>(extents{3, 4, 5});
  using cle::argument_error;
  REQUIRE_FAILS(cle::frangi(a, {.sigmas = {}}), argument_error, "sigmas");
  REQUIRE_FAILS(cle::frangi(a, {.sigmas = {1, no_number}}), argument_error, "sigmas");
  REQUIRE_FAILS(cle::frangi(a, {.beta = 0}), argument_error, "beta");
  REQUIRE_FAILS(cle::frangi(a, {.gamma = -1}), argument_error, "gamma");
  REQUIRE_FAILS(cle::meijering(a, {.sigmas = {1e9}}), argument_error, "sigmas");
  REQUIRE_FAILS(cle::meijering(a, {.alpha = no_number}), argument_error, "alpha");
  REQUIRE_FAILS(cle::canny(a, -1), argument_error, "sigma");
  REQUIRE_FAILS(cle::canny(a, 1, {.low_threshold = 3, .high_threshold = 2}), argument_error,
                "high_threshold");
  REQUIRE_FAILS(cle::canny(a, 1, {.low_threshold = 3, .use_quantiles = true}), argument_error,
                "low_threshold");
  REQUIRE_FAILS(cle::canny(a, 1, {.mask = row_of({1.F})}), cle::shape_error, "mask");
  REQUIRE_FAILS(cle::structure_tensor(a, no_number), argument_error, "sigma");
  REQUIRE_FAILS(cle::structure_tensor_orientation(a), argument_error, "structure_tensor_direction");
  REQUIRE_FAILS(cle::cumulative_sum(a, 3), argument_error, "axis");
  REQUIRE_FAILS(cle::label_by_value(a, {.connectivity = 18}), argument_error, "connectivity");
}
