#include <support/support.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include <clespan/array/transfer.hpp>
#include <clespan/runtime/device_state.hpp>

#include "host_views.hpp"

using cle::memory_type;
using host_views::with_steps;
using support::values_of;

namespace {

template <class T, std::size_t Rank, class Layout = cle::layout_right>
using view_of = cle::mdspan<T, cle::dextents<std::size_t, Rank>, Layout>;

template <class T, class Extents, class Layout = cle::layout_left,
          class Accessor = typename cle::mdspan<T, Extents>::accessor_type>
struct fortran_view : cle::mdspan<T, Extents, Layout, Accessor> {
  using cle::mdspan<T, Extents, Layout, Accessor>::mdspan;
};

template <class Expected, class Array>
constexpr bool is(const Array& /*array*/) {
  return std::is_same_v<Array, Expected>;
}

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

/// Checks that a view of `memory` is pushed as its dense copy, and that pulling into it writes its
/// pixels and no others. The reference is the view's own subscript operator.
template <class View>
void check_view(const View& view, std::vector<int>& memory) {
  cle::shape<View::rank()> extents;
  for (std::size_t axis = 0; axis < View::rank(); ++axis) {
    extents[axis] = static_cast<std::size_t>(view.extent(axis));
  }
  CAPTURE(extents);
  std::vector<int> dense(extents.size());
  for (std::size_t i = 0; i < dense.size(); ++i) dense[i] = view[host_views::unravel(i, extents)];
  const std::vector<int> before = memory;
  const auto array = cle::push(view);
  REQUIRE(array.shape() == extents);
  REQUIRE((values_of(cle::pull(array)) == dense));
  REQUIRE((memory == before));

  std::fill(memory.begin(), memory.end(), -7);
  for (std::size_t i = 0; i < dense.size(); ++i) view[host_views::unravel(i, extents)] = dense[i];
  const std::vector<int> expected = memory;
  std::fill(memory.begin(), memory.end(), -7);
  cle::pull(array, view);
  REQUIRE((memory == expected));
  std::copy(before.begin(), before.end(), memory.begin());
}

/// A view with its axes in any order, each padded, thinned or reversed at random.
template <std::size_t Rank>
void check_random_view(std::mt19937& engine) {
  const auto below = [&](unsigned limit) { return static_cast<std::ptrdiff_t>(engine() % limit); };
  std::array<std::size_t, Rank> order{};
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::shuffle(order.begin(), order.end(), engine);
  cle::shape<Rank> extents;
  std::array<std::ptrdiff_t, Rank> steps{};
  std::ptrdiff_t first = below(3);
  std::ptrdiff_t reach = 1;
  for (const std::size_t axis : order) {
    const std::ptrdiff_t extent = 1 + below(5);
    const std::ptrdiff_t step = (reach * (1 + below(2))) + below(2);
    const bool reversed = below(3) == 0;
    extents[axis] = static_cast<std::size_t>(extent);
    steps[axis] = reversed ? -step : step;
    first += reversed ? (extent - 1) * step : 0;
    reach = extent * step;
  }
  std::vector<int> memory = counting(static_cast<std::size_t>(reach) + 3);
  check_view(with_steps(memory, extents, steps, first), memory);
}

}  // namespace

TEST_CASE("push takes contiguous ranges") {
  const std::vector<float> values{2, 4, 6, 8};
  const auto array = cle::push(values);
  CHECK(is<cle::device_array<float, 1>>(array));
  CHECK(values_of(cle::pull(array)) == values);
  CHECK(values_of(cle::pull(cle::push(std::span(values).subspan(1, 2)))) == std::vector{4.F, 6.F});
  CHECK(values_of(cle::pull(cle::push(std::array{2.F, 4.F, 6.F, 8.F}))) == values);

  auto square = cle::create(cle::shape{2, 2});
  cle::push(values, square);
  CHECK(cle::pull(square)(1, 0) == 6);
  std::vector<float> back(4);
  cle::pull(square, back);
  CHECK(back == values);
}

TEST_CASE("push takes a pixel type, a memory type, and a device or stream") {
  const auto host = support::random_pixels<std::uint16_t>(cle::shape{3, 5, 7}, 1);
  const std::vector<float> as_floats(host.begin(), host.end());
  const cle::stream line;

  const auto floats = cle::push<float>(host.view(), cle::default_device());
  CHECK(is<cle::device_array<float, 3>>(floats));
  CHECK(floats.stream() == cle::default_device().default_stream());
  CHECK(values_of(cle::pull(floats)) == as_floats);
  CHECK(cle::push(host, line).stream() == line);

  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
  const auto texture = cle::push<float, memory_type::image>(host.view());
  CHECK(is<cle::device_array<float, 3, memory_type::image>>(texture));
  CHECK(values_of(cle::pull(texture)) == as_floats);
  const auto same_type = cle::push<memory_type::image>(host, line);
  CHECK(is<cle::device_array<std::uint16_t, 3, memory_type::image>>(same_type));
  CHECK(same_type.stream() == line);
  CHECK(values_of(cle::pull(same_type)) == values_of(host));
}

TEST_CASE("every pixel type keeps its extreme values") {
  const auto check = []<class T>(T /*zero*/) {
    CAPTURE(cle::name_of(cle::pixel_type_of<T>));
    using limits = std::numeric_limits<T>;
    const std::vector<T> values{limits::lowest(), limits::max(), limits::max() - 1, 1, 0};
    CHECK(values_of(cle::pull(cle::push(values))) == values);
    if (sizeof(T) < 8 && cle::default_device().info().supports_images) {
      CHECK(values_of(cle::pull(cle::push<memory_type::image>(values))) == values);
    } else {
      REQUIRE_FAILS(cle::push<memory_type::image>(values), cle::unsupported_error, "use a buffer");
    }
  };
  for (std::uint8_t tag = 0; tag <= static_cast<std::uint8_t>(cle::pixel_type::float64); ++tag) {
    cle::visit_pixel_type(static_cast<cle::pixel_type>(tag), check);
  }
}

TEST_CASE("a conversion that is asked for truncates and saturates") {
  const std::vector<float> reals{-3.5F, 0.9F, 1.9F, 254.99F, 300, std::nanf("")};
  const std::vector<std::uint8_t> bytes{0, 0, 1, 254, 255, 0};
  CHECK(values_of(cle::pull(cle::push<std::uint8_t>(reals))) == bytes);
  CHECK(values_of(cle::pull<std::uint8_t>(cle::push(reals))) == bytes);

  auto array = cle::create<std::uint8_t>(cle::shape{6});
  cle::push<std::uint8_t>(reals, array);
  std::vector<float> back(6);
  cle::pull<float>(array, back);
  CHECK(back == std::vector<float>{0, 0, 1, 254, 255, 0});

  const std::array flags{true, false, true};
  CHECK(values_of(cle::pull(cle::push<int>(flags))) == std::vector{1, 0, 1});
  const std::vector<std::int64_t> wide{16777217, -5'000'000'000};
  CHECK(values_of(cle::pull(cle::push<int>(wide))) == std::vector{16777217, INT32_MIN});
}

TEST_CASE("the standard layouts act like their dense copies") {
  std::vector<int> memory = counting(105);
  const view_of<int, 3> volume(memory.data(), 3, 5, 7);
  check_view(volume, memory);
  check_view(view_of<int, 3, cle::layout_left>(memory.data(), 3, 5, 7), memory);
  check_view(cle::mdspan<int, cle::extents<int, 4, 9>>(memory.data()), memory);
  check_view(cle::submdspan(volume, cle::full_extent, cle::full_extent, 1), memory);
  check_view(cle::submdspan(volume, 2, cle::full_extent, cle::full_extent), memory);
  check_view(cle::submdspan(volume, std::pair{1, 3}, 4, std::pair{2, 7}), memory);
}

TEST_CASE("a view's default layout need not be row-major") {
  std::vector<int> memory = counting(6);
  const fortran_view<int, cle::dextents<int, 2>> view(memory.data(), 2, 3);
  CHECK(values_of(cle::pull(cle::push(view))) == std::vector{1, 3, 5, 2, 4, 6});
}

TEST_CASE("views of rank 1 to 5 with any steps act like their dense copies") {
  std::mt19937 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose
  for (int round = 0; round < 30; ++round) {
    check_random_view<1>(engine);
    check_random_view<2>(engine);
    check_random_view<3>(engine);
    check_random_view<4>(engine);
    check_random_view<5>(engine);
  }
}

TEST_CASE("a negative stride reverses") {
  std::vector<int> memory{1, 2, 3, 4};
  const auto reversed = cle::push(with_steps(memory, cle::shape{4}, {-1}, 3));
  CHECK(values_of(cle::pull(reversed)) == std::vector{4, 3, 2, 1});
}

TEST_CASE("a view that repeats pixels can be pushed, but not pulled into") {
  std::vector<int> memory = counting(40);
  const auto rows = with_steps(memory, cle::shape{2, 3}, {0, 1});
  const auto columns = with_steps(memory, cle::shape{2, 3}, {1, 0});
  const auto windows = with_steps(memory, cle::shape{2, 3}, {1, 1});
  CHECK(values_of(cle::pull(cle::push(rows))) == std::vector{1, 2, 3, 1, 2, 3});
  CHECK(values_of(cle::pull(cle::push(columns))) == std::vector{1, 1, 1, 2, 2, 2});
  const auto array = cle::push(windows);
  CHECK(values_of(cle::pull(array)) == std::vector{1, 2, 3, 2, 3, 4});
  for (const auto& view : {rows, columns, windows}) {
    REQUIRE_FAILS(cle::pull(array, view), cle::argument_error, "more than once");
  }
  const auto windows_of_rows = with_steps(memory, cle::shape{2, 2, 3}, {30, 1, 1});
  REQUIRE_FAILS(cle::pull(cle::push(windows_of_rows), windows_of_rows), cle::argument_error,
                "more than once");
  CHECK(memory == counting(40));
}

TEST_CASE("the stride of an axis of length 1 never matters") {
  std::vector<int> memory = counting(35);
  for (const std::ptrdiff_t step : {0, -3, 1'000'000}) {
    check_view(with_steps(memory, cle::shape{1, 5, 7}, {step, 7, 1}), memory);
    check_view(with_steps(memory, cle::shape{5, 1, 7}, {7, step, 1}), memory);
    check_view(with_steps(memory, cle::shape{5, 7, 1}, {7, 1, step}), memory);
    check_view(with_steps(memory, cle::shape{1, 1, 1}, {step, step, step}, 9), memory);
  }
}

TEST_CASE("a custom layout acts like its dense copy") {
  using extents = cle::dextents<int, 2>;
  std::vector<int> memory = counting(35);
  check_view(cle::mdspan<int, extents, host_views::serpentine>(
                 memory.data(), host_views::serpentine::mapping<extents>{extents(5, 7)}),
             memory);
}

TEST_CASE("a custom accessor is called once for each pixel, by one thread") {
  std::vector<int> memory = counting(1'200'001);
  std::size_t uses = 0;
  const auto view = host_views::negated(memory, {&uses});
  CHECK(cle::pull(cle::push(view))[1'200'000] == -1'200'001);
  CHECK(uses == memory.size());
  check_view(view, memory);
}

TEST_CASE("an accessor's exception reaches the caller") {
  std::vector<int> memory = counting(9);
  std::size_t uses = 0;
  REQUIRE_FAILS(cle::push(host_views::negated(memory, {&uses, 4})), std::range_error, "broken");
  check_view(host_views::negated(memory, {&uses}), memory);
}

TEST_CASE("sizes either side of the staging chunk survive") {
  constexpr std::size_t chunk = cle::detail::pinned_memory::chunk_bytes / sizeof(int);
  for (const std::size_t count : {chunk - 1, chunk, chunk + 1, (2 * chunk) + 1}) {
    const std::vector<int> values = counting(count);
    REQUIRE((values_of(cle::pull(cle::push(values))) == values));
  }
  // Rows that straddle chunks, and pixels so far apart that the chunks are made smaller.
  std::vector<int> memory = counting((2 * chunk) + 5000);
  check_view(with_steps(memory, cle::shape{(chunk / 1001) + 2, 1001}, {1003, 1}), memory);
  for (const int count : {32767, 32768, 32769}) {
    check_view(with_steps(memory, cle::shape{count}, {17}), memory);
  }
}

TEST_CASE("a transfer larger than all staging memory reuses it") {
  using cle::detail::pinned_memory;
  constexpr std::size_t bound = pinned_memory::most_chunks * pinned_memory::chunk_bytes;
  std::vector<int> memory = counting((bound / sizeof(double)) + 300'007);
  std::vector<int> back(memory.size());
  cle::pull<int>(cle::push<double>(memory), back);
  CHECK((back == memory));
  const std::size_t staging =
      cle::detail::device_of(cle::default_device().default_stream()).pinned.staging_bytes();
  CHECK(staging > 0);
  CHECK(staging <= bound);
}

TEST_CASE("host pixels may be freed as soon as push returns") {
  std::vector<cle::device_array<int, 1>> arrays;
  for (int round = 0; round < 8; ++round) {
    std::vector<int> values(1'000'003, round);
    arrays.push_back(cle::push(values));
    std::fill(values.begin(), values.end(), -1);
  }
  for (std::size_t round = 0; round < arrays.size(); ++round) {
    const auto back = cle::pull(arrays[round]);
    CHECK(std::count(back.begin(), back.end(), static_cast<int>(round)) == 1'000'003);
  }
}

TEST_CASE("pulling into a host array grows it only as needed") {
  cle::host_array<int, 2> host;
  const auto large = support::random_pixels<int>(cle::shape{9, 11}, 2);
  const auto small = support::random_pixels<int>(cle::shape{5, 3}, 3);
  cle::pull(cle::push(large), host);
  CHECK(values_of(host) == values_of(large));
  const int* const memory = host.data();
  cle::pull(cle::push(small), host);
  CHECK(host.shape() == small.shape());
  CHECK(host.data() == memory);
  CHECK(values_of(host) == values_of(small));
}

TEST_CASE("a host view of the wrong shape is refused, and nothing is written") {
  std::vector<int> memory = counting(15);
  auto array = cle::push(view_of<int, 2>(memory.data(), 3, 5));
  std::vector<int> zeros(15);
  const view_of<int, 2> turned(zeros.data(), 5, 3);
  REQUIRE_FAILS(cle::push(turned, array), cle::shape_error,
                "push: the host view has shape (5, 3), but must have (3, 5)");
  REQUIRE_FAILS(cle::pull(array, turned), cle::shape_error, "pull: the host view has shape (5, 3)");
  REQUIRE_FAILS(cle::pull(array, std::span(zeros).first(14)), cle::shape_error, "must have (15)");
  CHECK(zeros == std::vector<int>(15));
  CHECK(values_of(cle::pull(array)) == memory);
}

TEST_CASE("an axis of length 0 gives an empty array of that shape") {
  const view_of<int, 3> nothing(nullptr, 3, 0, 7);
  const auto array = cle::push(nothing);
  CHECK(array.empty());
  CHECK(array.capacity_bytes() == 0);
  CHECK(cle::pull(array).shape() == cle::shape{3, 0, 7});
  CHECK(cle::pull_async(array, nothing).done());
  CHECK(cle::pull(cle::push<memory_type::image>(nothing)).shape() == cle::shape{3, 0, 7});
  CHECK(cle::pull(cle::device_array<int, 2>()).empty());
}
