#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <vector>

#include "reference.hpp"

using namespace reference;

namespace {

constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class Dst, class Src, class Scalar>
std::vector<Dst> added(std::initializer_list<Src> values, Scalar scalar) {
  auto dst = cle::create<Dst>(cle::shape{values.size()});
  cle::add_image_and_scalar(row_of(values), dst, scalar);
  return pulled(dst);
}

/// Every power of two near a type's limits, a little to each side, and some fractions.
template <class T>
std::vector<T> awkward_values() {
  std::vector<T> values{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
  for (const int power : {0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64}) {
    for (const long double nudge : {-1.0L, -0.5L, 0.0L, 0.75L, 1.0L}) {
      for (const long double sign : {-1.0L, 1.0L}) {
        const long double value = sign * (std::ldexp(1.0L, power) + nudge);
        if (value >= static_cast<long double>(values[0]) &&
            value <= static_cast<long double>(values[1])) {
          values.push_back(static_cast<T>(value));
        }
      }
    }
  }
  return values;
}

template <class T>
T saturated(long double value) {
  if constexpr (std::is_integral_v<T>) {
    value = std::clamp(value, static_cast<long double>(std::numeric_limits<T>::lowest()),
                       static_cast<long double>(std::numeric_limits<T>::max()));
  }
  return static_cast<T>(value);
}

}  // namespace

TEST_CASE("a first program adds and prints") {
  std::vector<float> values{2, 4, 6, 8, 10, 12, 14, 16, 18, 20};
  auto flip = cle::push(values);
  auto flop = cle::create<float>(cle::shape{10});
  cle::add_image_and_scalar(flip, flop, 100.0F);
  std::ostringstream printed;
  printed << flop;
  CHECK(printed.str().starts_with("[102, 104, 106, 108, 110, 112, 114, 116, 118, 120] float32"));
}

TEST_CASE("adding matches the host on either side of every block size") {
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    for (const int count : {1, 15, 2047, 2048, 2049, 8193, 16384, 65537, 140001}) {
      CAPTURE(count);
      const auto pixels = support::random_pixels<T>(cle::shape{count}, 1);
      const auto src = cle::push(pixels);
      auto same_type = junk<T>(pixels.shape());
      cle::add_image_and_scalar(src, same_type, 3);
      auto expected = as_doubles(pixels);
      for (double& value : expected) value += 3;
      CHECK(first_difference(pulled(same_type), expected, 1e-5) == -1);
      CHECK(first_difference(pulled(cle::add_image_and_scalar(src, 3)), expected, 1e-5) == -1);
      CHECK(first_difference(pulled(src), pixels) == -1);
    }
  });
}

TEST_CASE("a sum stored into an integer rounds to even and saturates") {
  using bytes = std::vector<std::uint8_t>;
  CHECK(added<std::uint8_t, std::uint8_t>({200, 3}, 100) == bytes{255, 103});
  CHECK(added<std::uint8_t, std::uint8_t>({200, 3}, -5) == bytes{195, 0});
  CHECK(added<std::uint8_t, std::uint8_t>({0, 1, 2, 255}, 0.5) == bytes{0, 2, 2, 255});
  CHECK(added<std::uint8_t, std::uint8_t>({0, 255}, nan_value) == bytes{0, 0});
  CHECK(added<std::uint8_t, std::uint8_t>({0, 255}, infinity) == bytes{255, 255});
  CHECK(added<std::uint8_t, float>({0.25F, 1.25F, -9, 400, nan_value}, 0.25) ==
        bytes{0, 2, 0, 255, 0});
  CHECK(added<float, std::uint8_t>({200}, 100) == std::vector<float>{300});
}

TEST_CASE("integer sums are exact at any magnitude") {
  if (std::numeric_limits<long double>::digits < 64) SKIP("the reference needs 64-bit reals");
  for_pixel_types<std::int32_t, std::int64_t, std::uint64_t>([]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      const auto values = awkward_values<T>();
      const auto src = cle::push(values);
      auto dst = cle::create_like(src);
      const auto check = [&](auto scalar) {
        CAPTURE(scalar);
        std::vector<T> expected;
        for (const T value : values) {
          // Splitting off the even part keeps the reference's own sum exact.
          const auto odd = static_cast<long double>(value % 2);
          const long double part = std::nearbyint(odd + static_cast<long double>(scalar));
          expected.push_back(saturated<T>(static_cast<long double>(value) - odd + part));
        }
        cle::add_image_and_scalar(src, dst, scalar);
        CHECK(pulled(dst) == expected);
      };
      for (const double scalar : {1.0, -1.0, 0.5, -0.5, 2.5, -1.51, 0.49, 0x1p63, -0x1p63, -1e30}) {
        check(scalar);
      }
      check(std::int64_t{-9007199254740993});
      check(std::uint64_t{18446744073709551613U});
    }
  });
}

TEST_CASE("copy converts toward zero and saturates, as push does") {
  if (std::numeric_limits<long double>::digits < 64) SKIP("the reference needs 64-bit reals");
  for_pixel_types<std::int64_t, float>([]<class From>(From) {
    std::vector<From> values;
    while (values.size() < 9000) {  // enough for whole blocks
      for (const From value : awkward_values<From>()) values.push_back(value);
    }
    const auto src = cle::push(values);
    for_pixel_types<std::uint8_t, std::int32_t>([&]<class To>(To) {
      std::vector<To> expected(values.size());
      std::ranges::transform(values, expected.begin(), saturated<To>);
      CHECK(first_difference(pulled(cle::copy<To>(src)), expected) == -1);
      CHECK(first_difference(pulled(cle::push<To>(values)), expected) == -1);
    });
  });
  CHECK(pulled(cle::copy<std::int32_t>(row_of({nan_value, infinity, -infinity, -2.9F}))) ==
        std::vector<std::int32_t>{0, INT32_MAX, INT32_MIN, -2});
}

TEST_CASE("pointwise operations take any rank, images, boxes and their own output") {
  const auto pixels = support::random_pixels<float>(cle::shape{2, 3, 5, 7}, 2);
  auto array = cle::push(pixels);
  cle::add_image_and_scalar(array, array, 1);
  CHECK(cle::pull(array)(1, 2, 4, 6) == pixels(1, 2, 4, 6) + 1);

  auto row = row_of<float>({1, 2, 3, 4, 5});
  cle::add_image_and_scalar(row.region({0}, {4}), row.region({1}, {4}), 10);
  CHECK(pulled(row) == std::vector<float>{1, 11, 12, 13, 14});
  cle::copy(row.region({1}, {4}), row.region({0}, {4}));
  CHECK(pulled(row) == std::vector<float>{11, 12, 13, 14, 14});

  if (!cle::default_device().info().supports_images) return;
  auto image = cle::create<std::uint8_t, cle::memory_type::image>(cle::shape{3, 5, 7});
  cle::copy(array.slice(0, 1), image);
  cle::add_image_and_scalar(image, image, 2);
  CHECK(cle::pull(image)(2, 4, 6) == std::floor(pixels(1, 2, 4, 6) + 1) + 2);
}

TEST_CASE("pointwise operations refuse another shape, and pass an empty array through") {
  const auto src = cle::create(cle::shape{2, 3});
  auto dst = cle::create(cle::shape{3, 2});
  REQUIRE_FAILS(cle::add_image_and_scalar(src, dst, 1), cle::shape_error,
                "add_image_and_scalar: dst has shape (3, 2), but must have (2, 3)");
  REQUIRE_FAILS(cle::copy(src, dst), cle::shape_error, "copy: dst has shape (3, 2)");
  CHECK(cle::add_image_and_scalar(cle::create(cle::shape{4, 0}), 1).shape() == cle::shape{4, 0});
  CHECK(cle::copy<int>(cle::device_array<float, 2>()).empty());
}
