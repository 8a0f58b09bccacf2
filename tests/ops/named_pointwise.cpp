#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

using bytes = std::vector<std::uint8_t>;
using floats = std::vector<float>;
using longs = std::vector<std::int64_t>;
constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

}  // namespace

TEST_CASE("NaN, infinities and values out of range follow the stated rules") {
  const auto odd = row_of({nan_value, infinity, -infinity, 2.0F});
  constexpr float largest = std::numeric_limits<float>::max();
  CHECK(pulled(cle::nan_to_num(odd)) == floats{0, largest, -largest, 2});
  const auto a = row_of({-1.0F, 2.0F, 1.9F, 9.0F});
  CHECK(pulled(cle::maximum_images(odd, a)) == floats{-1, infinity, 1.9F, 9});
  CHECK(pulled(cle::not_equal(odd, odd)) == bytes{1, 0, 0, 0});
  CHECK(pulled(cle::binary_and(odd, a)) == bytes{1, 1, 1, 1});
  CHECK(pulled(cle::mask_label(a, a, 2.05)) == floats{0, 2, 0, 0});
  CHECK(pulled(cle::replace_values(a, row_of<float>({10, 11, 12, 13}))) == floats{10, 12, 11, 13});
  REQUIRE_FAILS(cle::normalize(a, 80, 20), cle::argument_error, "percentiles are 80 and 20");
}

TEST_CASE("an undefined pixel spoils no other, and can be replaced") {
  const auto a = row_of({1.0F, infinity, 2.0F, nan_value, 5.0F, -infinity});
  const auto is = [](const auto& got, const std::vector<double>& expected) {
    return first_difference(pulled(got), expected, 1e-5) == -1;
  };
  CHECK(is(cle::normalize(a), {0, 1, 0.25, nan_value, 1, 0}));
  CHECK(is(cle::normalize(a, 1, 99), {0, 1, 0.25, nan_value, 1, 0}));
  CHECK(is(cle::normalize(a, 50), {0, 1, 0, nan_value, 1, 0}));
  CHECK(is(cle::gamma_correction(a, 2), {0.2, infinity, 0.8, nan_value, 5, infinity}));
  CHECK(pulled(cle::replace_value(a, nan_value, 7)) == floats{1, infinity, 2, 7, 5, -infinity});
}

TEST_CASE("large integers keep their differences in a real result") {
  if (!cle::default_device().info().supports_double) SKIP("needs double precision");
  const auto a = row_of<std::uint32_t>({4000000001, 4000000002, 4000000005});
  const auto b = row_of<std::uint32_t>({4000000000, 4000000003, 4000000005});
  CHECK(pulled(cle::subtract_images(a, b)) == floats{1, -1, 0});
  CHECK(pulled(cle::add_image_and_scalar(a, -4e9)) == floats{1, 2, 5});
  CHECK(pulled(cle::normalize(a)) == floats{0, 0.25F, 1});
}

TEST_CASE("a selected real truncates in an integer output") {
  auto dst = junk<std::int16_t>(cle::shape{3});
  using shorts = std::vector<std::int16_t>;
  cle::maximum_image_and_scalar(row_of<float>({-9, 2.75F, 1e9F}), dst, -1.75);
  CHECK(pulled(dst) == shorts{-1, 2, INT16_MAX});
  cle::minimum_image_and_scalar(dst, dst, 1.75);
  CHECK(pulled(dst) == shorts{-1, 1, 1});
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

TEST_CASE("fills count within their view, and pixel numbers stay exact") {
  auto memory = cle::push(floats(12, 7));
  const auto stack = memory.reshape(cle::shape{2, 2, 3});
  cle::set_image_borders(stack.region({0, 1, 0}, {1, 1, 3}), -2);
  cle::set_ramp_z(stack.slice(0, 1));
  CHECK(pulled(stack) == floats{7, 7, 7, -2, 7, -2, 0, 0, 0, 0, 0, 0});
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

TEST_CASE("a tissue is repeatable, and its cells must fit") {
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
