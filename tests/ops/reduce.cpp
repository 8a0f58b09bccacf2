#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
using counts = std::vector<std::uint64_t>;
using mask = std::vector<std::uint8_t>;

}  // namespace

TEST_CASE("the extremes are found wherever they lie") {
  for_pixel_types<std::uint8_t, std::int32_t, float>([]<class T>(T) {
    std::mt19937 engine(1);
    for (const std::size_t count : {2U, 17U, 4095U, 4096U, 16385U, 100003U, 1000001U}) {
      auto pixels = support::random_pixels<T>(cle::shape{count}, 2, 10, 100);
      for (const std::size_t place : {std::size_t{0}, count - 1, engine() % count}) {
        CAPTURE(count, place);
        const std::size_t other = (place + 1) % count;
        pixels[place] = std::numeric_limits<T>::lowest();
        pixels[other] = std::numeric_limits<T>::max();
        const auto array = cle::push(pixels);
        CHECK(cle::minimum_of_all_pixels(array) == pixels[place]);
        CHECK(cle::maximum_of_all_pixels(array) == pixels[other]);
        pixels[place] = pixels[other] = 50;
      }
    }
  });
}

TEST_CASE("extremes keep their sign and low bits, skip NaN and count infinity") {
  CHECK(cle::maximum_of_all_pixels(row_of<float>({-7, -3, -5})) == -3);
  CHECK(cle::minimum_of_all_pixels(row_of<std::int32_t>({16777217, 16777218})) == 16777217);
  CHECK(cle::minimum_of_all_pixels(row_of<float>({nan_value, 9, 4, nan_value})) == 4);
  CHECK(cle::maximum_of_all_pixels(row_of<float>({1, infinity})) == infinity);
  CHECK(cle::maximum_of_all_pixels(row_of<float>({-infinity})) == -infinity);
  CHECK(std::isnan(cle::minimum_of_all_pixels(row_of<float>({nan_value}))));
  REQUIRE_FAILS(cle::minimum_of_all_pixels(cle::create(cle::shape{3, 0})), cle::shape_error,
                "has no pixels");
}

TEST_CASE("sums and their kin leave NaN out") {
  const auto row = row_of<float>({nan_value, 1, 2, nan_value, 9, 12});
  CHECK(cle::sum_of_all_pixels(row) == 24);
  CHECK(cle::mean_of_all_pixels(row) == 6);
  CHECK(cle::variance_of_all_pixels(row) == 21.5);
  CHECK(cle::center_of_mass(row)[0] == (1 + 4 + 36 + 60) / 24.0);
  CHECK(cle::mean_squared_error(row, row_of<float>({0, 1, 5, 0, 9, nan_value})) == 3);
  CHECK(std::isnan(cle::variance_of_all_pixels(row, {.ddof = 4})));
  const auto none = row_of<float>({nan_value, nan_value});
  CHECK(cle::sum_of_all_pixels(none) == 0);
  CHECK(std::isnan(cle::mean_of_all_pixels(none)));
}

TEST_CASE("histograms equal the reference's, count for count") {
  for_pixel_types<std::uint8_t, std::int32_t, float>([]<class T>(T) {
    const auto pixels = support::random_pixels<T>(
        cle::shape{7, 61, 211}, 3, static_cast<T>(std::is_signed_v<T> ? -99 : 3), 123);
    const auto values = as_doubles(pixels);
    const auto [least, greatest] = std::ranges::minmax(values);
    const auto src = cle::push(pixels);
    for (const int bins : {1, 2, 61, 256, 4096, 4097, 70000}) {
      CAPTURE(bins);
      const auto size = static_cast<std::size_t>(bins);
      CHECK(first_difference(pulled(cle::histogram(src, bins)),
                             histogram(values, size, least, greatest)) == -1);
      CHECK(first_difference(pulled(cle::histogram(src, bins, {10.25, 77.5})),
                             histogram(values, size, 10.25, 77.5)) == -1);
      CHECK(first_difference(pulled(cle::histogram(src, bins, {-1000, 3000})),
                             histogram(values, size, -1000, 3000)) == -1);
    }
    CHECK(pulled(cle::histogram(src, 9, {.minimum_intensity = 50})) ==
          histogram(values, 9, 50, greatest));
    CHECK(pulled(cle::histogram(src, 9, {.maximum_intensity = 50})) ==
          histogram(values, 9, least, 50));
  });
}

TEST_CASE("the edges of bins are exact in 64-bit integers, and beyond a type's range") {
  constexpr std::uint64_t quarter = std::uint64_t{1} << 62U;
  CHECK(pulled(cle::histogram(row_of<std::uint64_t>({0, quarter - 1, quarter, (3 * quarter) - 1,
                                                     3 * quarter, UINT64_MAX}),
                              3)) == counts{2, 2, 2});
  CHECK(pulled(cle::histogram(row_of<std::int64_t>({INT64_MIN, -1, 0, INT64_MAX}), 2)) ==
        counts{2, 2});
  const cle::histogram_options vast{.minimum_intensity = -1e308, .maximum_intensity = 1e308};
  CHECK(pulled(cle::histogram(row_of<float>({-3, -1, 0, 3e38F}), 2, vast)) == counts{2, 2});
  CHECK(pulled(cle::histogram(row_of<std::int16_t>({-3, 0, 9}), 5, vast)) == counts{0, 0, 3, 0, 0});
}

TEST_CASE("a histogram's edge cases follow the stated rules") {
  CHECK(pulled(cle::histogram(row_of<float>({0, 0.49F, 0.5F, 1.5F, 2}), 3)) == counts{2, 1, 2});
  CHECK(pulled(cle::histogram(row_of<float>({nan_value, -infinity, 1, 2, 3, infinity}), 3)) ==
        counts{2, 1, 2});
  CHECK(pulled(cle::histogram(row_of<float>({-3e38F, 0, 3e38F}), 3)) == counts{1, 1, 1});
  CHECK(pulled(cle::histogram(row_of<float>({7, 7, 7}), 3)) == counts{3, 0, 0});
  CHECK(pulled(cle::histogram(row_of<std::uint8_t>({255, 255}), 3)) == counts{2, 0, 0});
  CHECK(pulled(cle::histogram(row_of<std::uint8_t>({0, 255}), 3, {300, 400})) == counts{2, 0, 0});
  CHECK(pulled(cle::histogram(row_of<std::uint8_t>({0, 255}), 3, {-9, -5})) == counts{0, 0, 2});
  CHECK(pulled(cle::histogram(row_of<std::int32_t>({INT32_MIN, 0, INT32_MAX}), 2)) == counts{1, 2});
  CHECK(pulled(cle::histogram(cle::create(cle::shape{0}), 2)) == counts{0, 0});

  auto narrow = junk<std::uint32_t>(cle::shape{2});
  cle::histogram(row_of<float>({1, 5, 5}), narrow);
  CHECK(pulled(narrow) == std::vector<std::uint32_t>{1, 2});

  const auto src = row_of<float>({1, 2});
  REQUIRE_FAILS(cle::histogram(src, -4), cle::argument_error, "num_bins is -4");
  REQUIRE_FAILS(cle::histogram(src, narrow, 3), cle::shape_error, "dst has shape (2)");
  REQUIRE_FAILS(cle::histogram(src, 3, {5, 1}), cle::argument_error, "in order");
  REQUIRE_FAILS(cle::histogram(src, 3, {nan_value, 1}), cle::argument_error, "finite");
}

TEST_CASE("zeros are counted alike, whether or not the device flushes denormals", "[denormals]") {
  const auto zeros = row_of<float>({0, 0, -0.0F, 0, 0});
  CHECK(pulled(cle::histogram(zeros, 4)) == counts{5, 0, 0, 0});
  CHECK(pulled(cle::histogram(zeros, 4, {0, 0})) == counts{5, 0, 0, 0});
  CHECK(pulled(cle::histogram(zeros, 2, {-1, 1})) == counts{0, 5});
  CHECK(pulled(cle::threshold_otsu(row_of<float>({1e-40F, 0, 0, 1}))) == mask{0, 0, 0, 1});
}

TEST_CASE("denormal pixels are labelled and measured alike on every device", "[denormals]") {
  const auto tiny = row_of<float>({0, 1e-40F, -0.0F, -3e-40F, 0});
  CHECK(pulled(cle::connected_component_labeling(tiny)) ==
        std::vector<std::uint32_t>{0, 1, 0, 2, 0});
  CHECK(pulled(cle::label_by_value(row_of<float>({0, 1e-40F, 1e-40F, 2e-40F, -0.0F}))) ==
        std::vector<std::uint32_t>{0, 1, 1, 2, 0});
  const auto objects = cle::labels_statistics(row_of<std::uint32_t>({1, 1, 1, 1, 1}), tiny);
  CHECK(objects.at(0).sum_intensity == double{1e-40F} + double{-3e-40F});
}

TEST_CASE("reductions see only the pixels of a box or an image") {
  auto pixels = support::random_pixels<float>(cle::shape{5, 7}, 4, 10, 20);
  pixels(0, 0) = 99;
  pixels(2, 3) = 30;
  auto array = cle::push(pixels);
  CHECK(cle::maximum_of_all_pixels(array.region({1, 1}, {3, 4})) == 30);
  CHECK(pulled(cle::histogram(array.slice(1, 0), 2)) == counts{4, 1});
  if (cle::default_device().info().supports_images) {
    CHECK(pulled(cle::threshold_otsu(cle::push<cle::memory_type::image>(pixels))) ==
          pulled(cle::threshold_otsu(array)));
  }
}
