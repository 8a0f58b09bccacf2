#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <sstream>
#include <type_traits>
#include <vector>

#include <clespan/expr/fused_input.hpp>

#include "reference.hpp"

using namespace reference;

namespace {

using bytes = std::vector<std::uint8_t>;
constexpr float nan_value = std::numeric_limits<float>::quiet_NaN();

template <class T>
extern const cle::device_array<T, 2> an;
#define GIVES(T, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), cle::expression<T, 2>>)
GIVES(std::int32_t, an<std::uint8_t> + an<std::uint8_t>);
GIVES(std::int32_t, an<std::uint8_t> - an<std::uint8_t>);
GIVES(std::int32_t, an<std::uint16_t> * 2);
GIVES(std::int32_t, -an<std::uint8_t>);
GIVES(std::int64_t, an<std::uint16_t>* an<std::uint16_t>);
GIVES(std::int64_t, an<std::int32_t> + 1);
GIVES(std::int64_t, an<std::uint64_t> - an<std::uint64_t>);
GIVES(std::uint64_t, an<std::uint64_t> + 1);
GIVES(float, an<std::uint8_t> / an<std::int64_t>);
GIVES(float, an<std::uint16_t> + 1.0F);
GIVES(float, an<std::uint16_t> + 1.0);
GIVES(float, cle::sqrt(an<std::uint8_t>));
GIVES(double, an<double>* an<float>);
GIVES(std::uint8_t, an<float> > 1);
GIVES(std::uint16_t, cle::where(an<float>, an<std::uint16_t>, 0));
GIVES(std::int16_t, cle::fmax(an<std::uint8_t>, an<std::int8_t>));
GIVES(float, an<float>.slice(0, 0) + an<float>);
static_assert(cle::readable<cle::expression<float, 2>> &&
              !cle::writable<cle::expression<float, 2>>);

template <class Expression>
auto computed(const Expression& value) {
  return support::values_of(cle::pull(value));
}

std::size_t programs_built() {
  const auto report = cle::default_device().programs();
  return report.compiled + report.loaded;
}

// A user's own functions keep their calls, though argument-dependent lookup finds the library's.
namespace own {
struct width {
  width(double /*pixels*/) {}
};
struct answer {};
[[maybe_unused]] answer gaussian_blur(const cle::device_array<float, 2>& /*a*/, double /*sigma*/,
                                      cle::border /*mode*/) {
  return {};
}
[[maybe_unused]] answer gaussian_blur(const cle::device_view<const float, 2>& /*a*/,
                                      width /*sigma*/, std::optional<cle::border> /*mode*/) {
  return {};
}
[[maybe_unused]] answer normalize(std::span<const float> /*values*/) { return {}; }
template <class T>
answer clip(const cle::host_array<T, 2>& /*a*/, width /*low*/, width /*high*/) {
  return {};
}

using namespace cle;  // NOLINT(google-build-using-namespace)
#define IS_OWN(...) static_assert(std::is_same_v<decltype(__VA_ARGS__), answer>)
IS_OWN(gaussian_blur(an<float>, 2, border::reflect));
IS_OWN(gaussian_blur(device_view<float, 2>(), 2, border::reflect));
IS_OWN(normalize(host_array<float, 2>()));
IS_OWN(clip(host_array<float, 2>(), 0, 1));
}  // namespace own

}  // namespace

TEST_CASE("a chain matches the host at any size, and other sizes and scalars compile nothing") {
  std::size_t built = 0;
  for (const int count : {1, 15, 2047, 2048, 2049, 16384, 40001}) {
    CAPTURE(count);
    const auto a = support::random_pixels<float>(cle::shape{count}, 1);
    const auto b = support::random_pixels<std::uint8_t>(cle::shape{count}, 2);
    const auto factor = static_cast<float>(count % 7);
    std::vector<double> expected(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
      expected[i] = b(i) > count % 90 ? std::sqrt((a(i) * factor) + 3.0) * a(i) : -b(i);
    }
    const auto x = cle::push(a);
    const auto y = cle::push(b);
    auto dst = junk<float>(a.shape());
    cle::evaluate(cle::where(y > count % 90, cle::sqrt(x * factor + 3) * x, -y), dst);
    CHECK(first_difference(pulled(dst), expected, 2e-3) == -1);
    if (count > 1) CHECK(programs_built() == built);
    built = programs_built();
  }
}

TEST_CASE("an expression is lazy, is one kernel wherever it goes, and keeps its arrays alive") {
  auto a = row_of<float>({1, 2, 3});
  const cle::profiler profile(cle::default_device());
  const auto kernels = [&] {
    return std::ranges::count_if(profile.records(),
                                 [](const auto& call) { return call.name == "map_pixels"; });
  };
  const auto sum = a * 2 + row_of<float>({10, 20, 30});
  CHECK(sum.shape() == cle::shape{3});
  CHECK(cle::create_like(sum).size() == 3);
  CHECK(kernels() == 0);
  cle::push(std::vector<float>{4, 5, 6}, a);
  a.release();
  CHECK(computed(sum) == std::vector<float>{18, 30, 42});
  CHECK(kernels() == 1);
  CHECK(pulled(cle::copy(sum)) == std::vector<float>{18, 30, 42});
  CHECK(kernels() == 2);
  std::ostringstream printed;
  printed << sum;
  CHECK(printed.str().starts_with("[18, 30, 42] float32"));
  CHECK(kernels() == 3);
  CHECK(pulled(cle::add_image_and_scalar(sum, 1)) == std::vector<float>{19, 31, 43});
  CHECK(kernels() == 4);
  CHECK(pulled(cle::histogram(sum, 3)) == std::vector<std::uint64_t>{1, 1, 1});
  CHECK(kernels() == 5);
}

TEST_CASE("integers widen, saturate and never wrap") {
  const auto a = row_of<std::uint8_t>({200, 3, 255});
  const auto b = row_of<std::uint8_t>({100, 5, 0});
  CHECK(computed((a + b) * 1000 + (a - b)) == std::vector<std::int64_t>{300100, 7998, 255255});
  CHECK(computed(a * 10000000) == std::vector<std::int32_t>{2000000000, 30000000, INT32_MAX});
  CHECK(computed(a / b)[0] == 2);
  CHECK(computed(-a % b) == std::vector<std::int64_t>{0, -3, 0});
  CHECK(computed(cle::abs(row_of<std::int8_t>({-128, 7}))) == std::vector<std::int32_t>{128, 7});
  CHECK(computed(((a & 6) | 1) ^ b) == bytes{101, 6, 7});

  const auto large = row_of<std::uint64_t>({UINT64_MAX, (1ULL << 63U) + 1, 5, 3});
  const auto other = row_of<std::int64_t>({-1, INT64_MAX, INT64_MIN, -4});
  CHECK(computed(large + -4) == std::vector<std::uint64_t>{UINT64_MAX - 4, INT64_MAX - 2, 1, 0});
  CHECK(computed(large - other) == std::vector<std::int64_t>{INT64_MAX, 2, INT64_MAX, 7});
  CHECK(computed(large * other) == std::vector<std::int64_t>{INT64_MIN, INT64_MAX, INT64_MIN, -12});
  CHECK(computed(large > other && large != other) == bytes{1, 1, 1, 1});
}

TEST_CASE("integers compare exactly with any scalar") {
  if (std::numeric_limits<long double>::digits < 64) SKIP("the reference needs 64-bit reals");
  for_pixel_types<std::uint8_t, std::int64_t>([]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      using limits = std::numeric_limits<T>;
      const std::vector<T> values{limits::lowest(), 0, 1, 2, 3, limits::max() - 1, limits::max()};
      const auto x = cle::push(values);
      for (const double s : {-1e30, -0x1p63, -0.5, 0.0, 2.0, 2.000001, 255.0, 0x1p63, 1e30,
                             static_cast<double>(nan_value)}) {
        CAPTURE(s);
        std::vector<int> expected;
        for (const T value : values) {
          const auto order = static_cast<long double>(value) <=> static_cast<long double>(s);
          expected.push_back(
              std::is_lt(order) ? 1 + 2 + 32
                                : (std::is_gt(order) ? 4 + 8 + 32 : (std::is_eq(order) ? 26 : 32)));
        }
        const auto bits =
            (x < s) + (s >= x) * 2 + (x > s) * 4 + (x >= s) * 8 + (x == s) * 16 + (s != x) * 32;
        CHECK(first_difference(computed(bits), expected) == -1);
      }
    }
  });
  CHECK(computed(row_of<std::int32_t>({16777216, 16777217}) == 16777217) == bytes{0, 1});
}

TEST_CASE("integers compare exactly with an array of reals") {
  const auto order = [](const auto& a, const auto& b) {
    return computed((a < b) + (b < a) * 2 + (a == b) * 4);
  };
  using codes = std::vector<std::int64_t>;
  CHECK(order(row_of<std::int32_t>({16777217, 16777216, -16777217, INT32_MAX, INT32_MIN, 3, 0}),
              row_of<float>({0x1p24F, 0x1p24F, -0x1p24F, 0x1p31F, -0x1p31F, 2.5F, nan_value})) ==
        codes{2, 4, 1, 1, 4, 2, 0});
  CHECK(order(row_of<std::uint64_t>({UINT64_MAX, (1ULL << 63U) + 1, 0}),
              row_of<float>({0x1p64F, 0x1p63F, -0.5F})) == codes{1, 2, 2});
}

TEST_CASE("an expression is assigned to an array") {
  using floats = std::vector<float>;
  auto f = row_of<float>({1, 2, 3});
  const auto before = f.view();
  f.device().reset_peak_memory();
  const std::size_t peak = f.device().memory().peak_bytes;
  f = f * 2;
  CHECK(f.device().memory().peak_bytes == peak);
  CHECK(pulled(before) == floats{2, 4, 6});

  f = f.region({1}, {2}) * 2;
  CHECK(pulled(f) == floats{8, 12});
  CHECK(pulled(before) == floats{2, 4, 6});

  cle::device_array<std::uint8_t, 1> narrow;
  narrow = row_of<float>({0.25F, 0.75F, 1.4F, -1, 200, nan_value}) * 2;
  CHECK(pulled(narrow) == bytes{0, 2, 3, 0, 255, 0});

  f = cle::device_array<float, 1>() * 2;
  CHECK(f.empty());
  f = before * 2;
  CHECK(pulled(f) == floats{4, 8, 12});
  REQUIRE_FAILS(f = cle::pointwise_function("missing")(narrow), cle::build_error, "missing");
  CHECK(pulled(f) == floats{4, 8, 12});
}

TEST_CASE("storing rounds to even, and a cast truncates") {
  const auto x = row_of<float>({0.5F, 1.5F, 2.7F, -3, 300, nan_value});
  CHECK(pulled(cle::evaluate<std::uint8_t>(x)) == bytes{0, 2, 3, 0, 255, 0});
  CHECK(computed(cle::cast<std::uint8_t>(x)) == bytes{0, 1, 2, 0, 255, 0});
  CHECK(computed(cle::fmin(cle::fmax(x, 1), 2)) == std::vector<float>{1, 1.5F, 2, 1, 2, 1});
  CHECK(computed(!(x > 1) || x == 300) == bytes{1, 0, 0, 1, 1, 1});
}

TEST_CASE("smaller arrays broadcast along any axes") {
  const cle::shape extents{3, 37, 41};
  const auto stack = support::random_pixels<std::uint8_t>(extents, 1);
  const auto plane = support::random_pixels<std::int16_t>(cle::shape{37, 41}, 2);
  const auto sides = support::random_pixels<std::uint8_t>(cle::shape{3, 1, 41}, 3);
  const auto column = support::random_pixels<float>(cle::shape{37, 1}, 4);
  std::vector<double> expected;
  for (std::size_t i = 0; i < stack.size(); ++i) {
    const auto [z, y, x] = grid(extents).at(i);
    expected.push_back(((stack(z, y, x) - plane(y, x)) * sides(z, 0, x)) + double{column(y, 0)});
  }
  CHECK(first_difference(
            computed((cle::push(stack) - cle::push(plane)) * cle::push(sides) + cle::push(column)),
            expected, 1e-3) == -1);
  const auto row = row_of<float>({1, 2, 3});
  CHECK(computed(row * row.reshape(cle::shape{3, 1})) ==
        std::vector<float>{1, 2, 3, 2, 4, 6, 3, 6, 9});
}

TEST_CASE("indices divide exactly far beyond 2^32") {
  const std::vector<std::int64_t> values{0, 6, 7, 4294967295, 4294967296, INT64_MAX - 1, INT64_MAX};
  const auto indices = cle::push(values);
  const cle::detail::array_ref& ref = cle::detail::ref_of(indices);
  for (const std::int64_t divisor : std::vector<std::int64_t>{1, 2, 7, 4294967297, INT64_MAX}) {
    auto rest = cle::create_like(indices);
    cle::detail::assign("test",
                        cle::detail::divided_index(ref, static_cast<std::uint64_t>(divisor), true),
                        cle::detail::ref_of(rest));
    std::vector<std::int64_t> expected = values;
    for (std::int64_t& value : expected) value %= divisor;
    CHECK(pulled(rest) == expected);
  }
}

TEST_CASE("the output may overlap the operands, and either may be a box or an image") {
  const auto pixels = support::random_pixels<float>(cle::shape{3, 20000}, 1);
  auto stack = cle::push(pixels);
  stack -= stack.slice(0, 0);
  auto expected = as_doubles(pixels);
  for (std::size_t i = expected.size(); i-- > 0;) expected[i] -= expected[i % 20000];
  CHECK(first_difference(pulled(stack), expected, 1e-4) == -1);

  auto row = row_of<float>({1, 2, 3, 4, 5});
  row.region({1}, {4}) += row.region({0}, {4});
  CHECK(pulled(row) == std::vector<float>{1, 3, 5, 7, 9});
  if (!cle::default_device().info().supports_images) return;
  auto image = cle::push<cle::memory_type::image>(std::vector<float>{1, 2, 3, 4, 5});
  image += row;
  CHECK(pulled(image) == std::vector<float>{2, 5, 8, 11, 14});
}

TEST_CASE("a function of one's own joins an expression") {
  const cle::pointwise_function blend("mix(a, b, c)  // a comment");
  const cle::pointwise_function<std::uint32_t> pack("a << 8 | b");
  const auto x = row_of<std::uint8_t>({4, 8});
  CHECK(computed(blend(x, x * 3, 0.25) + pack(x, 1)) == std::vector<float>{1031, 2061});
  CHECK(first_difference(computed(cle::pow(2, x) + cle::hypot(x, 3) + cle::atan2(x, 4)),
                         std::vector{21 + std::atan(1.0), 256 + std::sqrt(73.0) + std::atan(2.0)},
                         1e-3) == -1);
  REQUIRE_FAILS(cle::evaluate(cle::pointwise_function("a + missing")(x)), cle::build_error,
                "missing");
}

TEST_CASE("expressions refuse what they cannot compute, and pass an empty array through") {
  const auto a = cle::create<std::uint8_t>(cle::shape{2, 3});
  auto b = cle::create(cle::shape{3, 2});
  REQUIRE_FAILS(a + b, cle::shape_error, "shapes (2, 3) and (3, 2) do not broadcast");
  REQUIRE_FAILS(cle::evaluate(a + 1, b), cle::shape_error, "evaluate: dst has shape (3, 2)");
  REQUIRE_FAILS(cle::where(a, a, -1), cle::argument_error, "the scalar -1 is no uint8 value");
  REQUIRE_FAILS(cle::fmax(a, 300), cle::argument_error, "the scalar 300 is no uint8 value");
  CHECK(computed(cle::fmin(row_of<std::uint8_t>({7, 255}), 300)) == bytes{7, 255});
  auto sum = b + 0;
  for (int i = 0; i < 300; ++i) sum = sum + i;
  REQUIRE_FAILS(cle::evaluate(sum), cle::argument_error, "evaluate() a part first");
  CHECK(cle::evaluate(cle::create(cle::shape{0, 2}) + b.slice(0, 0)).shape() == cle::shape{0, 2});
  CHECK(cle::evaluate(cle::device_array<float, 2>() * 2).empty());
}

TEST_CASE("the library's names leave calls on plain numbers alone") {
  using namespace cle;  // NOLINT(google-build-using-namespace)
  using std::equal;
  const std::vector<double> values{sqrt(4.0), round(1.6), floor(2.5), pow(2.0, 1.0),
                                   fmax(1.0, 2.0)};
  CHECK(equal(values.begin() + 1, values.end(), values.begin()));
}
