#include <support/support.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <sstream>

#include <clespan/base/file.hpp>
#include <clespan/base/host_view.hpp>

namespace fs = std::filesystem;
using cle::detail::convert_pixel;
using cle::detail::text;

static_assert(cle::pixel<std::int8_t> && cle::pixel<std::uint64_t> && cle::pixel<double>);
static_assert(!cle::pixel<bool> && !cle::pixel<long double> && !cle::pixel<const float>);
static_assert(cle::host_data<std::vector<float>> && cle::host_data<std::span<const int>>);
static_assert(!cle::host_data<std::vector<bool>> && !cle::host_data<float*>);
static_assert(!std::is_copy_constructible_v<cle::host_array<float, 2>>);
static_assert(std::is_base_of_v<cle::argument_error, cle::shape_error>);

namespace {

template <class Visitor>
void for_each_pixel_type(const Visitor& visitor) {
  for (std::uint8_t tag = 0; tag <= static_cast<std::uint8_t>(cle::pixel_type::float64); ++tag) {
    cle::visit_pixel_type(static_cast<cle::pixel_type>(tag), visitor);
  }
}

/// Values at and beside the ends of every integer type, as far as `T` holds them.
template <class T>
std::vector<T> awkward_values() {
  std::vector<T> values{0, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
  for (const int bits : {0, 7, 8, 15, 16, 24, 31, 32, 63, 64}) {
    for (const long double step : {-1.0L, -0.5L, 0.0L, 0.5L, 1.0L}) {
      for (const long double sign : {-1.0L, 1.0L}) {
        const long double value = sign * (std::ldexp(1.0L, bits) + step);
        if (value >= static_cast<long double>(std::numeric_limits<T>::lowest()) &&
            value <= static_cast<long double>(std::numeric_limits<T>::max())) {
          values.push_back(static_cast<T>(value));
        }
      }
    }
  }
  return values;
}

std::ptrdiff_t files_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

}  // namespace

TEST_CASE("a shape knows its extents and prints them") {
  const cle::shape extents{3, 5U, std::size_t{7}};
  CHECK(extents.extents() == std::array<std::size_t, 3>{3, 5, 7});
  CHECK(extents.size() == 105);
  CHECK(extents != cle::shape{7, 5, 3});
  std::ostringstream out;
  out << extents;
  CHECK(out.str() == "(3, 5, 7)");
}

TEST_CASE("negative and overflowing extents are refused") {
  constexpr std::size_t large = std::size_t{1} << 32U;
  REQUIRE_FAILS((cle::shape{4, -2}), cle::shape_error, "-2");
  REQUIRE_FAILS((cle::shape{large, large}.size()), cle::shape_error, "(4294967296, 4294967296)");
  REQUIRE_FAILS((cle::host_array<double, 2>({large, large / 8})), cle::shape_error, "overflows");
  CHECK(cle::shape{large, large, 0}.size() == 0);
}

TEST_CASE("a per-axis parameter takes one value or one for each axis") {
  CHECK(cle::per_axis<float, 3>(2).values() == std::array{2.0F, 2.0F, 2.0F});
  CHECK(cle::per_axis<float, 3>(0.5, 2, 3.0F).values() == std::array{0.5F, 2.0F, 3.0F});
  CHECK(cle::per_axis<float, 2>(std::array{1, 4}).values() == std::array{1.0F, 4.0F});
}

TEST_CASE("pixel tags and C++ types correspond") {
  std::string names;
  for_each_pixel_type([&]<class T>(T /*zero*/) {
    names += text({cle::name_of(cle::pixel_type_of<T>), ":", sizeof(T), " "});
  });
  CHECK(names ==
        "int8:1 uint8:1 int16:2 uint16:2 int32:4 uint32:4 int64:8 uint64:8 float32:4 float64:8 ");
  CHECK(cle::pixel_type_of<long long> == cle::pixel_type::int64);
}

TEST_CASE("conversion to an integer truncates toward zero and saturates") {
  if (std::numeric_limits<long double>::digits < 64) SKIP("long double cannot hold every integer");
  for_each_pixel_type([]<class From>(From /*zero*/) {
    for_each_pixel_type([]<class To>(To /*zero*/) {
      if constexpr (std::is_integral_v<To>) {
        const auto lowest = static_cast<long double>(std::numeric_limits<To>::lowest());
        const auto highest = static_cast<long double>(std::numeric_limits<To>::max());
        for (const From value : awkward_values<From>()) {
          const auto exact = static_cast<long double>(value);
          const auto converted = static_cast<long double>(convert_pixel<To>(value));
          CAPTURE(exact, lowest, highest);
          REQUIRE(converted == std::clamp(std::trunc(exact), lowest, highest));
        }
      }
    });
  });
}

TEST_CASE("NaN converts to 0, and infinities to the ends of the range") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  CHECK(convert_pixel<std::int16_t>(std::nanf("")) == 0);
  CHECK(convert_pixel<std::int16_t>(infinity) == 32767);
  CHECK(convert_pixel<std::int16_t>(-infinity) == -32768);
  CHECK(std::isnan(convert_pixel<float>(std::nan(""))));
}

TEST_CASE("text holds numbers exactly") {
  CHECK(text({"a", std::string("b"), -3, " ", 0.1, " ", cle::detail::dims{2, 3}}) ==
        "ab-3 0.1 (2, 3)");
  CHECK(text({INT64_MIN, " ", UINT64_MAX}) == "-9223372036854775808 18446744073709551615");
  CHECK(text({-std::numeric_limits<double>::min()}) == "-2.2250738585072014e-308");
  CHECK(text({0, cle::detail::dims{}, std::string_view("a\0b", 3)}) == std::string("0()a\0b", 6));
}

TEST_CASE("a host array is row-major") {
  cle::host_array<int, 3> pixels({3, 5, 7});
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<int>(i);
  CHECK(pixels(2, 1, 4) == 81);
  CHECK(pixels.view()[std::array{1, 2, 3}] == 52);
  CHECK(pixels.extent(1) == 5);
  REQUIRE_FAILS(pixels.extent(3), cle::shape_error, "no axis 3");
}

TEST_CASE("a host array allocates only to grow, moves, and clones") {
  auto pixels = support::random_pixels<float>(cle::shape{5, 7}, 1);
  const float* const memory = pixels.data();
  const auto twin = pixels.clone();
  CHECK(twin.data() != memory);
  CHECK(support::values_of(twin) == support::values_of(pixels));

  pixels.resize({3, 2});
  CHECK(pixels.data() == memory);
  CHECK(pixels.size() == 6);
  CHECK(pixels.capacity_bytes() == 140);

  auto heir = std::move(pixels);
  CHECK(heir.data() == memory);
  CHECK(pixels.empty());  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  heir.resize({9, 9});
  CHECK(heir.capacity_bytes() == 324);
}

TEST_CASE("a file is replaced whole or not at all") {
  const support::scratch_folder folder;
  const fs::path file = folder / "table.csv";
  const std::string old("o\0ld", 4);
  cle::detail::write_file(file, old);
  const auto give_up = [](const fs::path& draft) {
    cle::detail::write_file(draft, "half");
    throw cle::io_error("the disk is full");
  };
  REQUIRE_FAILS(cle::detail::replace_file(file, give_up), cle::io_error, "full");
  CHECK(cle::detail::read_file(file) == old);
  CHECK(files_in(folder.path()) == 1);
}

TEST_CASE("replacing a file follows a link and keeps permissions") {
  const support::scratch_folder folder;
  cle::detail::write_file(folder / "file", "old");
  fs::permissions(folder / "file", fs::perms::owner_read | fs::perms::owner_write);
  const fs::perms before = fs::status(folder / "file").permissions();
  std::error_code problem;
  fs::create_symlink(folder / "file", folder / "link", problem);
  if (problem) SKIP("links cannot be made here");
  cle::detail::write_file(folder / "link", "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(cle::detail::read_file(folder / "file") == "new");
  CHECK(fs::status(folder / "file").permissions() == before);
}

TEST_CASE("a read-only file is not replaced") {
  const support::scratch_folder folder;
  cle::detail::write_file(folder / "file", "old");
  fs::permissions(folder / "file", fs::perms::owner_read);
  REQUIRE_FAILS(cle::detail::write_file(folder / "file", "new"), cle::io_error, "read-only");
  CHECK(cle::detail::read_file(folder / "file") == "old");
}

TEST_CASE("file errors name the path") {
  const support::scratch_folder folder;
  REQUIRE_FAILS(cle::detail::read_file(folder / "absent"), cle::io_error, "absent");
  REQUIRE_FAILS(cle::detail::read_file(folder.path()), cle::io_error, "cannot read");
  REQUIRE_FAILS(cle::detail::write_file(folder / "no/file", ""), cle::io_error, "file'");
  REQUIRE_FAILS(cle::detail::write_file(folder.path(), ""), cle::io_error, "not a regular file");
}
