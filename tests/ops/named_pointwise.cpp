#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

using bytes = std::vector<std::uint8_t>;
using floats = std::vector<float>;
using longs = std::vector<std::int64_t>;
constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// Two small images, equal in places, and the check of a result against a function of their pixels.
class two_images {
 public:
  two_images() : a(cle::push(first_)), b(cle::push(second_)) {}

  void check(const cle::device_array<float, 1>& got, double (*expected)(double, double)) const {
    const floats values = pulled(got);
    REQUIRE(values.size() == first_.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double wanted = expected(first_[i], second_[i]);
      CHECK(first_difference(floats{values[i]}, std::vector{wanted}, 1e-5 * std::abs(wanted)) ==
            -1);
    }
  }
  void check(const cle::device_array<std::uint8_t, 1>& got, bool (*expected)(float, float)) const {
    bytes wanted;
    for (std::size_t i = 0; i < first_.size(); ++i)
      wanted.push_back(expected(first_[i], second_[i]));
    CHECK(pulled(got) == wanted);
  }

 private:
  floats first_{0, 0, 2, 2, -7.5F, 0.25F, 3, nan_value, 9};
  floats second_{0, 3, 2, 0, 2, -1, 5, 1, 4};

 public:
  cle::device_array<float, 1> a;
  cle::device_array<float, 1> b;
};

#define MATCHES(call, expected) \
  in.check(cle::call, []([[maybe_unused]] double x, [[maybe_unused]] double y) { return expected; })
#define MARKS(call, expected) \
  in.check(cle::call, []([[maybe_unused]] float x, [[maybe_unused]] float y) { return expected; })

}  // namespace

TEST_CASE("each function of one array matches the host") {
  const floats values{-2.5F, -0.75F, 0, 0.5F, 1.5F, 3.25F, nan_value};
  const auto a = cle::push(values);
  // Each function fills a row of one expression, which is one program.
  auto which = cle::create<std::uint8_t>(cle::shape{28, values.size()});
  cle::set_ramp_y(which);
  auto rows = cle::cast<float>(which);
  std::vector<double> expected;
  const auto add = [&](const cle::expression<float, 1>& row, double (*function)(double)) {
    rows = cle::where(which == expected.size() / values.size(), row, rows);
    for (const float value : values) expected.push_back(function(value));
  };
#define ROW(name, expected) add(cle::name(a), [](double x) { return expected; })
  ROW(absolute, std::abs(x));
  ROW(invert, -x);
  ROW(square, x * x);
  ROW(reciprocal, x == 0 ? double{infinity} : 1 / x);
  ROW(sqrt, std::sqrt(x));
  ROW(cbrt, std::cbrt(x));
  ROW(exp, std::exp(x));
  ROW(exp2, std::exp2(x));
  ROW(exponential10, std::pow(10, x));
  ROW(log, std::log(x));
  ROW(log2, std::log2(x));
  ROW(log10, std::log10(x));
  ROW(sin, std::sin(x));
  ROW(cos, std::cos(x));
  ROW(tan, std::tan(x));
  ROW(asin, std::asin(x));
  ROW(acos, std::acos(x));
  ROW(atan, std::atan(x));
  ROW(sinh, std::sinh(x));
  ROW(cosh, std::cosh(x));
  ROW(tanh, std::tanh(x));
  ROW(degrees_to_radians, x * std::numbers::pi / 180);
  ROW(radians_to_degrees, x * 180 / std::numbers::pi);
  ROW(floor, std::floor(x));
  ROW(ceil, std::ceil(x));
  ROW(trunc, std::trunc(x));
  ROW(round, std::round(x));
  ROW(sign, x > 0 ? 1 : (x < 0 ? -1 : x));
  CHECK(first_difference(support::values_of(cle::pull(rows)), expected, 5e-4) == -1);
}

TEST_CASE("named arithmetic matches the host") {
  const two_images in;
  MATCHES(add_images(in.a, in.b), x + y);
  MATCHES(add_images_weighted(in.a, in.b, 2, -0.5), (2 * x) - (0.5 * y));
  MATCHES(subtract_images(in.a, in.b), x - y);
  MATCHES(multiply_images(in.a, in.b), x * y);
  MATCHES(divide_images(in.b, in.a + 1), y / (x + 1));
  MATCHES(modulo_images(in.a, in.b), std::fmod(x, y));
  MATCHES(power_images(in.a, in.b), std::pow(x, y));
  MATCHES(absolute_difference(in.a, in.b), std::abs(x - y));
  MATCHES(squared_difference(in.a, in.b), (x - y) * (x - y));
  MATCHES(subtract_image_from_scalar(in.a, 4), 4 - x);
  MATCHES(multiply_image_and_scalar(in.a, 1.5), x * 1.5);
  MATCHES(divide_scalar_by_image(in.a + 1, 3), 3 / (x + 1));
  MATCHES(power(in.a, 3), x * x * x);
  MATCHES(gamma_correction(in.a, 2), x * x / 9);
  MATCHES(normalize(in.a), (x + 7.5) / 16.5);
  MATCHES(normalize(in.b, 25, 75), std::clamp(y / 3, 0.0, 1.0));
  MATCHES(normalize(in.b * 0 + 4), 0.0);
  REQUIRE_FAILS(cle::normalize(in.a, 80, 20), cle::argument_error, "percentiles are 80 and 20");
}

TEST_CASE("named comparisons and logic match the host") {
  const two_images in;
  MARKS(equal(in.a, in.b), x == y);
  MARKS(not_equal(in.a, in.b), x != y);
  MARKS(greater(in.a, in.b), x > y);
  MARKS(greater_or_equal(in.a, in.b), x >= y);
  MARKS(smaller(in.a, in.b), x < y);
  MARKS(smaller_or_equal(in.a, in.b), x <= y);
  MARKS(binary_and(in.a, in.b), x != 0 && y != 0);
  MARKS(binary_or(in.a, in.b), x != 0 || y != 0);
  MARKS(binary_xor(in.a, in.b), (x != 0) != (y != 0));
  MARKS(binary_subtract(in.a, in.b), x != 0 && y == 0);
  const auto whole = cle::copy<std::int16_t>(in.b);
  MARKS(binary_not(whole), y == 0);
  MARKS(equal_constant(whole, 2), y == 2);
  MARKS(not_equal_constant(whole, 2), y != 2);
  MARKS(greater_constant(whole, 2), y > 2);
  MARKS(greater_or_equal_constant(whole, 2), y >= 2);
  MARKS(smaller_constant(whole, 2), y < 2);
  MARKS(smaller_or_equal_constant(whole, 2), y <= 2);
}

TEST_CASE("named selections match the host") {
  const two_images in;
  MATCHES(maximum_images(in.a, in.b), std::fmax(x, y));
  MATCHES(minimum_images(in.a, in.b), std::fmin(x, y));
  MATCHES(maximum_image_and_scalar(in.a, 1), std::fmax(x, 1));
  MATCHES(minimum_image_and_scalar(in.a, 1), std::fmin(x, 1));
  MATCHES(clip(in.a, -1, 2.5), std::clamp(x, -1.0, 2.5));
  MATCHES(clip(in.a, nan_value, 2.5), std::min(x, 2.5));
  MATCHES(mask(in.a, in.b), y != 0 ? x : 0);
  MATCHES(mask_label(in.a, in.b, 2.05), y == 2 ? x : 0);
  MATCHES(replace_value(in.a, 2, 8), x == 2 ? 8 : x);
  MATCHES(replace_values(in.b, row_of<float>({10, 11, 12, 13})), 10 + std::clamp(y, 0.0, 3.0));

  const auto odd = row_of({nan_value, infinity, -infinity, 2.0F});
  constexpr float largest = std::numeric_limits<float>::max();
  CHECK(pulled(cle::nan_to_num(odd)) == floats{0, largest, -largest, 2});
  CHECK(pulled(cle::nan_to_num(odd, 5, 6, 7)) == floats{5, 6, 7, 2});
  CHECK(pulled(cle::undefined_to_zero(odd)) == floats{0, 0, 0, 2});
}

TEST_CASE("an integer output is rounded once and saturated, and large integers stay exact") {
  const auto small = row_of<std::uint8_t>({1, 3, 5, 200});
  auto narrow = cle::create_like(small);
  cle::multiply_image_and_scalar(small, narrow, 1.5);
  CHECK(pulled(narrow) == bytes{2, 4, 8, 255});
  CHECK(pulled(cle::clip(small, 2, 1000)) == bytes{2, 3, 5, 200});

  constexpr std::int64_t odd = (std::int64_t{1} << 60) + 1;
  const auto a = row_of<std::int64_t>({odd, -odd, 5, INT64_MIN});
  const auto b = row_of<std::int64_t>({odd - 2, 2, -3, -1});
  auto dst = cle::create_like(a);
  cle::multiply_image_and_scalar(a, dst, 3.0);
  CHECK(pulled(dst) == longs{3 * odd, -3 * odd, 15, INT64_MIN});
  cle::multiply_image_and_scalar(a, dst, 0.5);
  CHECK(pulled(dst)[2] == 2);
  cle::add_images_weighted(a, b, dst, 1, -1);
  CHECK(pulled(dst) == longs{2, -odd - 2, 8, INT64_MIN + 1});
  cle::squared_difference(a, b, dst);
  CHECK(pulled(dst) == longs{4, INT64_MAX, 64, INT64_MAX});
  cle::modulo_images(a, b, dst);
  CHECK(pulled(dst) == longs{2, -1, 2, 0});
  cle::absolute(a, dst);
  CHECK(pulled(dst) == longs{odd, odd, 5, INT64_MAX});
  cle::invert(a, dst);
  CHECK(pulled(dst) == longs{-odd, odd, -5, INT64_MAX});
  cle::sign(cle::floor(a), dst);
  CHECK(pulled(dst) == longs{1, -1, 1, -1});
  CHECK(pulled(cle::maximum_images(a, b)) == longs{odd, 2, 5, -1});
  CHECK(pulled(cle::replace_value(a, odd - 1, 0)) == pulled(a));
  CHECK(pulled(cle::mask_label(b, a, odd)) == longs{odd - 2, 0, 0, 0});
}

TEST_CASE("every pixel type gives the same sums, products and selections") {
  for_pixel_types<>([]<class T>(T) {
    const auto a = row_of<T>({1, 9, 4});
    const auto b = row_of<T>({7, 2, 4});
    auto dst = cle::create_like(a);
    cle::multiply_images(a, b, dst);
    cle::absolute_difference(dst, b, dst);
    cle::add_images(dst, cle::minimum_images(a, b), dst);
    cle::subtract_image_from_scalar(cle::clip(dst, 2, 17), dst, 20);
    CHECK(pulled(dst) == std::vector<T>{18, 3, 4});
  });
  CHECK(pulled(cle::add_images(row_of<std::uint8_t>({200}), row_of<std::int8_t>({100}))) ==
        floats{300});
}

TEST_CASE("fills follow the coordinates") {
  const cle::shape extents{3, 31, 37};
  const auto pixels = support::random_pixels<float>(extents, 1);
  using volume = cle::device_array<float, 3>;
  const auto check = [&](void (*fill)(volume&),
                         double (*expected)(double, double, double, double)) {
    volume array = cle::push(pixels);
    fill(array);
    std::vector<double> wanted = as_doubles(pixels);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const auto [z, y, x] = grid(extents).at(i);
      wanted[i] = expected(static_cast<double>(z), static_cast<double>(y), static_cast<double>(x),
                           wanted[i]);
    }
    CHECK(first_difference(pulled(array), wanted, 1e-3) == -1);
  };
#define FILLS(call, expected)                                                               \
  check([](volume& a) { cle::call; },                                                       \
        []([[maybe_unused]] double z, [[maybe_unused]] double y, [[maybe_unused]] double x, \
           [[maybe_unused]] double old) { return expected; })
  FILLS(set(a, -2), -2.0);
  FILLS(set_column(a, 36, -2), x == 36 ? -2 : old);
  FILLS(set_row(a, 4, -2), y == 4 ? -2 : old);
  FILLS(set_plane(a, 1, -2), z == 1 ? -2 : old);
  FILLS(set_image_borders(a, -2), z != 1 || y == 0 || y == 30 || x == 0 || x == 36 ? -2 : old);
  FILLS(set_image_borders(a.region({1, 2, 0}, {1, 1, 37}), -2),
        z == 1 && y == 2 && (x == 0 || x == 36) ? -2 : old);
  FILLS(set_ramp_x(a), x);
  FILLS(set_ramp_y(a), y);
  FILLS(set_ramp_z(a), z);
  FILLS(set_ramp_z(a.slice(0, 1)), z == 1 ? 0 : old);
  FILLS(set_where_x_equals_y(a, -2), x == y ? -2 : old);
  FILLS(set_where_x_greater_than_y(a, -2), x > y ? -2 : old);
  FILLS(set_where_x_smaller_than_y(a, -2), x < y ? -2 : old);
  FILLS(multiply_image_and_position(a, a), old * x);
  FILLS(multiply_image_and_position(a, a, 0), old * z);
  CHECK(pulled(cle::set_nonzero_pixels_to_pixelindex(row_of<float>({3, 0, -1}), 16777215)) ==
        std::vector<std::uint32_t>{16777215, 0, 16777217});
}

TEST_CASE("slabs are set exactly, in arrays of one axis and of four") {
  constexpr std::int64_t large = (std::int64_t{1} << 60) + 1;
  auto line = cle::push(std::vector<std::int64_t>(4, 7));
  cle::set_image_borders(line, large);
  CHECK(pulled(line) == std::vector<std::int64_t>{large, 7, 7, large});

  auto series = cle::push(std::vector<std::int64_t>(6, 7));
  cle::set_column(series.reshape(cle::shape{2, 1, 1, 3}), 1, large);
  CHECK(pulled(series) == std::vector<std::int64_t>{7, large, 7, 7, large, 7});
}

TEST_CASE("points are written in the order of the shape, and the last on a pixel wins") {
  const auto list = row_of<float>({1, 0, 7, 0, 2.9F, 8, -1, 0, 5, 1, 0, 9, nan_value, 1, 4});
  const auto points = list.reshape(cle::shape{5, 3});
  const auto made = cle::write_values_to_positions<2>(points);
  CHECK(made.shape() == cle::shape{2, 3});
  CHECK(pulled(made) == floats{0, 0, 8, 9, 0, 0});
  auto dst = cle::create(cle::shape{3, 2});
  cle::set(dst, 1);
  cle::write_values_to_positions(points, dst);
  CHECK(pulled(dst) == floats{1, 1, 9, 1, 1, 1});
  REQUIRE_FAILS(cle::write_values_to_positions<3>(points), cle::shape_error, "must have 4 columns");
  CHECK(cle::write_values_to_positions<2>(cle::create(cle::shape{0, 3})).empty());
}

TEST_CASE("tissue cells are octagons around their seeds") {
  const cle::shape extents{7, 19, 23};
  std::vector<std::uint32_t> expected(extents.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const point pixel = grid(extents).at(i);
    for (std::ptrdiff_t steps = 0; expected[i] == 0; ++steps) {
      for (std::uint32_t n = 0; n < 2 * 4 * 3; ++n) {
        const auto [z, y, x] = grid({2, 4, 3}).at(n);
        const point seed{4 * z, 5 * y, (8 * x) + (4 * (y % 2))};
        std::ptrdiff_t beyond_box = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          beyond_box +=
              std::max<std::ptrdiff_t>(std::abs(pixel[axis] - seed[axis]) - ((steps + 1) / 2), 0);
        }
        if (beyond_box <= steps / 2) expected[i] = n + 1;
      }
    }
  }
  CHECK(first_difference(pulled(cle::artificial_tissue(extents, {4, 5, 8}, 0)), expected) == -1);

  const cle::shape plane{61, 83};
  const auto tissue = pulled(cle::artificial_tissue(plane));
  CHECK(std::ranges::max(tissue) == 7 * 9);
  CHECK(tissue == pulled(cle::artificial_tissue(plane)));
  CHECK(tissue != pulled(cle::artificial_tissue(plane, 10, 3, {.seed = 1})));
  REQUIRE_FAILS(cle::artificial_tissue(plane, 0), cle::argument_error, "delta is 0");
  REQUIRE_FAILS(cle::artificial_tissue(cle::create<std::uint8_t>(plane), 2), cle::argument_error,
                "1302 cells are too many for uint8");
}

TEST_CASE("named operations refuse other shapes, and only multiply_images broadcasts") {
  auto a = cle::create(cle::shape{2, 3});
  cle::set(a, 2);
  const auto row = row_of<float>({1, 2, 3});
  CHECK(pulled(cle::multiply_images(a, row)) == floats{2, 4, 6, 2, 4, 6});
  REQUIRE_FAILS(cle::add_images(a, row.reshape(cle::shape{1, 3})), cle::shape_error,
                "add_images: the second input has shape (1, 3), but must have (2, 3)");
  REQUIRE_FAILS(cle::sin(a, cle::create(cle::shape{3, 2})), cle::shape_error, "sin: dst has shape");
  REQUIRE_FAILS(cle::set_row(a, 2), cle::shape_error, "has no index 2 along y");
  REQUIRE_FAILS(cle::multiply_image_and_position(a, 2), cle::shape_error, "has no axis 2");
  REQUIRE_FAILS(cle::replace_values(a, cle::create(cle::shape{0})), cle::shape_error, "no values");
  REQUIRE_FAILS(cle::set_nonzero_pixels_to_pixelindex(a, cle::create_like<std::uint8_t>(a), 251),
                cle::argument_error, "cannot number 6 pixels from offset 251");
  CHECK(cle::gamma_correction(cle::create(cle::shape{0, 2})).empty());
}
