#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/expr/operators.hpp>
#include <clespan/ops/projection.hpp>
#include <clespan/ops/reduce.hpp>
#include <clespan/runtime/device_state.hpp>

#include "reference.hpp"

using namespace reference;

namespace {

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
using values = std::vector<double>;

/// Every statistic of every line along an axis.
struct statistics {
  values least, greatest, least_at, greatest_at, sum, mean, variance, deviation;

  statistics(const values& pixels, const cle::shape<3>& extents, std::size_t axis) {
    const std::size_t step = (axis < 2 ? extents[2] : 1) * (axis < 1 ? extents[1] : 1);
    for (std::size_t first = 0; first < pixels.size(); ++first) {
      if (first / step % extents[axis] != 0) continue;
      values line;
      for (std::size_t k = 0; k < extents[axis]; ++k) line.push_back(pixels[first + (k * step)]);
      add(line);
    }
  }

  void add(const values& line) {
    least.push_back(std::ranges::min(line));
    greatest.push_back(std::ranges::max(line));
    least_at.push_back(static_cast<double>(std::ranges::min_element(line) - line.begin()));
    greatest_at.push_back(static_cast<double>(std::ranges::max_element(line) - line.begin()));
    double total = 0;
    for (const double value : line) total += value;
    sum.push_back(total);
    mean.push_back(total / static_cast<double>(line.size()));
    double squares = 0;
    for (const double value : line) squares += (value - mean.back()) * (value - mean.back());
    variance.push_back(squares / static_cast<double>(line.size()));
    deviation.push_back(std::sqrt(variance.back()));
  }
};

template <class Array>
bool agree(const Array& got, const values& expected, double relative = 0) {
  return first_difference(pulled(got), expected, relative * std::abs(std::ranges::max(expected))) ==
         -1;
}

/// Odd, whole packs, and long and thin along each axis: lines in one part and in several.
const std::vector<cle::shape<3>>& shapes() {
  static const std::vector<cle::shape<3>> all{{1, 1, 1},     {3, 5, 7},     {131, 16, 48},
                                              {70, 37, 259}, {40001, 1, 3}, {2, 40003, 1},
                                              {3, 1, 70001}, {9001, 2, 16}};
  return all;
}

/// Makes operations work as on a device without double precision.
class without_double {
 public:
  without_double() { supported() = false; }
  without_double(const without_double&) = delete;
  without_double(without_double&&) = delete;
  without_double& operator=(const without_double&) = delete;
  without_double& operator=(without_double&&) = delete;
  ~without_double() { supported() = had_; }

 private:
  static bool& supported() {
    return cle::detail::device_of(cle::default_device().default_stream()).info.supports_double;
  }

  bool had_ = supported();
};

void check_accuracy() {
  const std::vector<float> ones(std::size_t{4097} * 4097, 1);
  CHECK(cle::sum_of_all_pixels(cle::push(ones)) == 16785409);

  const auto flat = cle::push(std::vector<float>(300001, 10000.1F));
  CHECK(cle::mean_of_all_pixels(flat) == 10000.1F);
  CHECK(cle::variance_of_all_pixels(flat) == 0);
  CHECK(std::abs(cle::sum_of_all_pixels(flat) - (300001.0 * 10000.1F)) < 0.5);
  CHECK(std::abs(cle::variance_of_all_pixels(row_of<float>({10000, 10001, 10002})) - (2.0 / 3)) <
        1e-12);
  const auto huge = row_of<std::int64_t>({INT64_MAX, INT64_MAX - 2, INT64_MAX - 1});
  CHECK(std::abs(cle::standard_deviation_of_all_pixels(huge, {.ddof = 1}) - 1) < 1e-12);
  CHECK(cle::sum_of_all_pixels(row_of<float>({1, infinity, 2})) == infinity);
  CHECK(cle::mean_of_all_pixels(row_of<float>({-infinity, 2})) == -infinity);
  CHECK(cle::variance_of_all_pixels(row_of<float>({1, nan_value, 5})) == 4);
}

}  // namespace

TEST_CASE("long and short lines, in one part and in several, give the reference's statistics") {
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    for (const cle::shape<3>& extents : shapes()) {
      CAPTURE(extents);
      const auto pixels =
          support::random_pixels<T>(extents, 1, static_cast<T>(std::is_signed_v<T> ? -20 : 0), 120);
      const auto src = cle::push(pixels);
      const statistics z(as_doubles(pixels), extents, 0);
      const statistics y(as_doubles(pixels), extents, 1);
      const statistics x(as_doubles(pixels), extents, 2);
      CHECK(agree(cle::maximum_x_projection(src), x.greatest));
      CHECK(agree(cle::maximum_y_projection(src), y.greatest));
      CHECK(agree(cle::maximum_z_projection(src), z.greatest));
      CHECK(agree(cle::x_position_of_minimum_x_projection(src), x.least_at));
      CHECK(agree(cle::y_position_of_minimum_y_projection(src), y.least_at));
      CHECK(agree(cle::z_position_of_minimum_z_projection(src), z.least_at));
      CHECK(agree(cle::sum_x_projection(src), x.sum, std::is_integral_v<T> ? 0 : 2e-7));
      CHECK(agree(cle::sum_y_projection(src), y.sum, std::is_integral_v<T> ? 0 : 2e-7));
      CHECK(agree(cle::sum_z_projection(src), z.sum, std::is_integral_v<T> ? 0 : 2e-7));
      if (support::sparing() || (!std::is_same_v<T, float> && !support::full())) continue;
      CHECK(agree(cle::minimum_x_projection(src), x.least));
      CHECK(agree(cle::minimum_z_projection(src), z.least));
      CHECK(agree(cle::x_position_of_maximum_x_projection(src), x.greatest_at));
      CHECK(agree(cle::z_position_of_maximum_z_projection(src), z.greatest_at));
      CHECK(agree(cle::mean_x_projection(src), x.mean, 2e-7));
      CHECK(agree(cle::mean_z_projection(src), z.mean, 2e-7));
      CHECK(agree(cle::variance_x_projection(src), x.variance, 2e-7));
      CHECK(agree(cle::variance_z_projection(src), z.variance, 2e-7));
      CHECK(agree(cle::std_x_projection(src), x.deviation, 5e-7));
      CHECK(agree(cle::std_z_projection(src), z.deviation, 5e-7));
    }
  });
}

TEST_CASE("a projection drops its axis, and refuses other shapes") {
  auto src = junk<float>(cle::shape{3, 5, 7});
  CHECK(cle::maximum_z_projection(src).shape() == cle::shape{5, 7});
  CHECK(cle::maximum_y_projection(src).shape() == cle::shape{3, 7});
  CHECK(cle::maximum_x_projection(src).shape() == cle::shape{3, 5});
  CHECK(cle::maximum_y_projection(src.slice(0, 1)).shape() == cle::shape{7});
  CHECK(pulled(cle::maximum_z_projection(src.slice(0, 1))) == pulled(src.slice(0, 1)));
  CHECK(agree(cle::maximum_x_projection(row_of<float>({-7, -3, -5})), {-3}));
  REQUIRE_FAILS(cle::maximum_x_projection(src, src.slice(0, 0)), cle::shape_error,
                "maximum_x_projection: dst has shape (5, 7), but must have (3, 5)");

  const auto none = cle::create(cle::shape{0, 1, 2});
  CHECK(cle::mean_x_projection(none).empty());
  CHECK(agree(cle::sum_z_projection(none), {0, 0}));
  CHECK(cle::sum_of_all_pixels(none) == 0);
  REQUIRE_FAILS(cle::maximum_z_projection(none), cle::shape_error, "has no pixels");
  REQUIRE_FAILS(cle::mean_of_all_pixels(none), cle::shape_error, "has no pixels");
  REQUIRE_FAILS(cle::std_z_projection(src, {.ddof = 3}), cle::argument_error, "ddof is 3");

  const auto expected = pulled(cle::sum_z_projection(src));
  cle::sum_z_projection(src, src.slice(0, 0));
  CHECK(pulled(src.slice(0, 0)) == expected);
}

TEST_CASE("projections skip NaN, round once and saturate") {
  support::skip_if_sparing();
  const auto gaps = row_of<float>({nan_value, 4, nan_value, 9, 9, 4});
  CHECK(agree(cle::minimum_x_projection(gaps), {4}));
  CHECK(agree(cle::x_position_of_maximum_x_projection(gaps), {3}));
  CHECK(std::isnan(pulled(cle::maximum_x_projection(row_of<float>({nan_value})))[0]));
  CHECK(agree(cle::std_x_projection(row_of<float>({1, 2, 3}), {.ddof = 1}), {1}, 1e-6));
  auto byte = junk<std::uint8_t>(cle::shape{1});
  cle::mean_x_projection(row_of<std::uint8_t>({1, 2}), byte);
  CHECK(agree(byte, {2}));
  cle::sum_x_projection(row_of<std::uint8_t>({200, 100}), byte);
  CHECK(agree(byte, {255}));
  cle::maximum_x_projection(row_of<float>({1, 2.75F}), byte);
  CHECK(agree(byte, {2}));
}

TEST_CASE("a missing pixel is left out of its line") {
  auto pixels = support::random_pixels<float>(cle::shape{1, 40001, 3}, 5);
  values present;
  for (std::size_t y = 0; y < 40001; ++y) {
    if (y % 7 == 0) {
      pixels(0, y, 1) = nan_value;
    } else {
      present.push_back(pixels(0, y, 1));
    }
    pixels(0, y, 2) = nan_value;
  }
  const auto src = cle::push(pixels);
  const statistics expected(present, {1, 1, present.size()}, 2);
  auto sums = cle::sum_y_projection(src);
  auto means = cle::mean_y_projection(src);
  CHECK(agree(sums.region({0, 1}, {1, 2}), {expected.sum[0], 0}, 2e-7));
  CHECK(agree(means.region({0, 1}, {1, 1}), expected.mean, 2e-7));
  CHECK(std::isnan(pulled(means)[2]));
  CHECK(agree(cle::variance_x_projection(src.slice(2, 1)), expected.variance, 2e-7));
  CHECK(std::isnan(
      pulled(cle::variance_x_projection(row_of<float>({nan_value, 3}), {.ddof = 1}))[0]));
}

TEST_CASE("sums and deviations lose nothing, with or without double precision") {
  support::skip_if_sparing();
  check_accuracy();
  CHECK(cle::sum_of_all_pixels(row_of<std::int64_t>({INT64_MAX, 5, -6})) == INT64_MAX - 1);
  CHECK(cle::sum_of_all_pixels(row_of<std::int64_t>({INT64_MIN, -1})) == INT64_MIN);
  CHECK(cle::sum_of_all_pixels(row_of<std::int64_t>({INT64_MAX, 1})) == INT64_MAX);
  CHECK(cle::sum_of_all_pixels(row_of<std::int64_t>({3, -10})) == -7);
  const without_double limited;
  check_accuracy();
}

TEST_CASE("numbers of a whole array are the reference's, and repeatable") {
  support::skip_if_sparing();
  for_pixel_types<std::int16_t, float>([]<class T>(T) {
    const cle::shape extents{7, 61, 211};
    const auto pixels =
        support::random_pixels<T>(extents, 2, static_cast<T>(std::is_signed_v<T> ? -20 : 0), 120);
    const values all = as_doubles(pixels);
    const statistics expected(all, {1, 1, all.size()}, 2);
    const auto src = cle::push(pixels);
    CHECK(std::abs(static_cast<double>(cle::sum_of_all_pixels(src)) - expected.sum[0]) < 1e-4);
    CHECK(cle::sum_of_all_pixels(src) == cle::sum_of_all_pixels(src.clone()));
    CHECK(std::abs(cle::mean_of_all_pixels(src) - expected.mean[0]) < 1e-9);
    CHECK(std::abs(cle::standard_deviation_of_all_pixels(src) - expected.deviation[0]) < 1e-9);

    const grid places(extents);
    const auto lowest = places.at(static_cast<std::size_t>(expected.least_at[0]));
    const auto highest = places.at(static_cast<std::size_t>(expected.greatest_at[0]));
    CHECK(cle::minimum_position(src) == cle::shape{lowest[0], lowest[1], lowest[2]});
    CHECK(cle::maximum_position(src) == cle::shape{highest[0], highest[1], highest[2]});
    values centre(3);
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        centre[axis] += all[i] * static_cast<double>(places.at(i)[axis]) / expected.sum[0];
      }
    }
    CHECK(first_difference(cle::center_of_mass(src), centre, 1e-6) == -1);

    values sorted = all;
    std::ranges::sort(sorted);
    for (const double percent : {0.0, 0.001, 7.0, 50.0, 99.99, 100.0}) {
      const double place = percent / 100 * static_cast<double>(sorted.size() - 1);
      const auto below = static_cast<std::size_t>(place);
      const double between = std::lerp(sorted[below], sorted[std::min(below + 1, all.size() - 1)],
                                       place - std::floor(place));
      CHECK(std::abs(cle::percentile(src, percent) - between) < 1e-9);
    }
  });
}

TEST_CASE("percentiles and positions follow the stated rules") {
  CHECK(cle::percentile(row_of<float>({1, nan_value, 9, 4})) == 4);
  CHECK(cle::percentile(row_of<float>({-3e38F, 3e38F})) == 0);
  CHECK(cle::percentile(row_of<float>({1, infinity})) == infinity);
  CHECK(cle::percentile(row_of<std::int64_t>({16777217, -1, INT64_MAX})) == 16777217);
  CHECK(std::isnan(cle::percentile(row_of<float>({nan_value}))));
  REQUIRE_FAILS(cle::percentile(row_of<float>({1}), 101), cle::argument_error, "percent is 101");
  REQUIRE_FAILS(cle::percentile(cle::create(cle::shape{0})), cle::shape_error, "has no pixels");
  CHECK(cle::maximum_position(row_of<float>({nan_value, nan_value})) == cle::shape{0});
  CHECK(cle::minimum_position(row_of<float>({nan_value, 3, 3})) == cle::shape{1});
  CHECK(std::isnan(cle::center_of_mass(row_of<float>({-1, 1}))[0]));
}

TEST_CASE("two arrays are compared pixel by pixel") {
  support::skip_if_sparing();
  const auto a = row_of<float>({0, 5, 2, 0, -1});
  const auto b = row_of<std::uint8_t>({0, 3, 2, 4, 0});
  CHECK(cle::mean_squared_error(a, b) == 21.0 / 5);
  CHECK(cle::jaccard_index(a, b) == 0.5);
  CHECK(std::isnan(cle::jaccard_index(a.region({0}, {1}), b.region({0}, {1}))));
  CHECK(cle::minimum_of_masked_pixels(a, b) == 0);
  CHECK(cle::minimum_of_masked_pixels(a.region({0}, {1}), b.region({0}, {1})) == infinity);
  CHECK(!cle::array_equal(a, b));
  CHECK(cle::array_equal(a.region({2}, {1}), b.region({2}, {1})));
  CHECK(!cle::array_equal(a.region({0}, {1}), b));
  CHECK(!cle::array_equal(row_of<std::int32_t>({16777216}), row_of<std::int32_t>({16777217})));
  REQUIRE_FAILS(cle::jaccard_index(a, b.region({0}, {1})), cle::shape_error, "src1 has shape (1)");
}

TEST_CASE("an expression is reduced with no temporary") {
  const auto pixels = support::random_pixels<float>(cle::shape{600, 1001}, 3);
  const auto src = cle::push(pixels);
  const cle::device device = src.device();
  device.reset_peak_memory();
  const std::size_t before = device.memory().peak_bytes;
  CHECK(cle::sum_of_all_pixels(src > 50) ==
        static_cast<std::uint64_t>(std::ranges::count_if(pixels, [](float v) { return v > 50; })));
  CHECK(cle::maximum_of_all_pixels(src * 2) == 2 * std::ranges::max(pixels));
  CHECK(device.memory().peak_bytes - before < src.size() / 4);
}

TEST_CASE("planes are picked by height, and by focus") {
  const auto stack = row_of<std::uint8_t>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  const auto heights = row_of<float>({-3, 1.9F, 2, 99});
  CHECK(agree(cle::z_position_projection(stack.reshape(cle::shape{3, 2, 2}),
                                         heights.reshape(cle::shape{2, 2})),
              {1, 6, 11, 12}));

  // Plane 1 is sharp on the left and plane 2 on the right; elsewhere they are flat.
  auto pixels = support::random_pixels<float>(cle::shape{3, 9, 41}, 4, 0, 255);
  for (std::size_t y = 0; y < 9; ++y) {
    for (std::size_t x = 0; x < 41; ++x) pixels(0, y, x) = pixels(x < 20 ? 2 : 1, y, x) = 128;
  }
  pixels(1, 4, 14) = nan_value;  // which must not move the focus beside it
  auto src = cle::push(pixels);
  const auto check = [&](cle::device_array<float, 2> sharp) {
    CHECK(pulled(sharp.region({0, 0}, {9, 13})) == pulled(src.region({1, 0, 0}, {1, 9, 13})));
    CHECK(pulled(sharp.region({0, 28}, {9, 13})) == pulled(src.region({2, 0, 28}, {1, 9, 13})));
  };
  check(cle::extended_depth_of_focus_sobel_projection(src, 1));
  check(cle::extended_depth_of_focus_variance_projection(src, {1, 2}, 1));
  REQUIRE_FAILS(cle::extended_depth_of_focus_sobel_projection(src, -1), cle::argument_error,
                "sigma");
}
