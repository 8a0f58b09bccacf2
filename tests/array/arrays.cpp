#include <support/support.hpp>

#include <algorithm>
#include <numeric>
#include <sstream>

#include <clespan/core.hpp>

#include "host_views.hpp"

using cle::memory_type;
using support::values_of;

using plane = cle::device_array<int, 2>;
static_assert(!std::is_copy_constructible_v<plane> && std::is_nothrow_move_constructible_v<plane>);
static_assert(cle::writable<plane&> && !cle::writable<const plane&>);
static_assert(cle::writable<cle::device_view<int, 2>> && cle::readable<cle::device_view<int, 2>>);
static_assert(!cle::writable<decltype(std::declval<const plane&>().slice(0, 0))>);
static_assert(std::is_convertible_v<cle::device_view<int, 2>, cle::device_view<const int, 2>>);
static_assert(!std::is_convertible_v<cle::device_view<const int, 2>, cle::device_view<int, 2>>);

// An asynchronous transfer would outlive a temporary container.
template <class Host>
concept can_push_async =
    requires(Host&& host, plane& array) { cle::push_async(std::forward<Host>(host), array); };
static_assert(can_push_async<std::vector<int>&> && can_push_async<std::span<int>>);
static_assert(!can_push_async<std::vector<int>> && !can_push_async<cle::host_array<int, 2>>);

namespace {

template <class Expected, class Array>
constexpr bool is(const Array& /*array*/) {
  return std::is_same_v<Array, Expected>;
}

template <std::size_t Rank>
cle::host_array<int, Rank> counting(const cle::shape<Rank>& extents, int first = 0) {
  cle::host_array<int, Rank> pixels(extents);
  std::iota(pixels.begin(), pixels.end(), first);
  return pixels;
}

template <class Array>
std::string printed(const Array& array) {
  std::ostringstream out;
  out << array;
  return out.str();
}

void need_images() {
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
}

/// Checks that `view` shows just the pixels of `array` at `positions`, for reading and writing.
template <class Array, class View>
void check_part(const Array& array, const View& view, const std::vector<std::size_t>& positions) {
  std::vector<int> whole = values_of(cle::pull(array));
  std::vector<int> part(positions.size());
  for (std::size_t i = 0; i < part.size(); ++i) part[i] = whole[positions[i]];
  REQUIRE(values_of(cle::pull(view)) == part);
  for (std::size_t i = 0; i < part.size(); ++i) whole[positions[i]] = part[i] += 100'000;
  cle::push(part, view);
  REQUIRE(values_of(cle::pull(array)) == whole);
}

/// A random box within a random array, and then a random slice of that box.
template <memory_type M, std::size_t Rank>
void check_random_parts(std::mt19937& engine) {
  cle::shape<Rank> whole;
  cle::shape<Rank> box;
  cle::position<Rank> origin;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    whole[axis] = 1 + (engine() % 6);
    box[axis] = engine() % 3 == 0 ? whole[axis] : 1 + (engine() % whole[axis]);
    origin[axis] = engine() % (whole[axis] - box[axis] + 1);
  }
  const std::size_t cut_axis = engine() % Rank;
  const std::size_t cut = engine() % box[cut_axis];
  CAPTURE(whole, box, origin, cut_axis, cut);
  std::vector<std::size_t> in_box;
  std::vector<std::size_t> in_slice;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const auto index = host_views::unravel(i, box);
    std::size_t position = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      position = (position * whole[axis]) + origin[axis] + index[axis];
    }
    in_box.push_back(position);
    if (index[cut_axis] == cut) in_slice.push_back(position);
  }
  auto array = cle::push<M>(counting(whole));
  REQUIRE(values_of(cle::pull(array)) == values_of(counting(whole)));
  check_part(array, array.region(origin, box), in_box);
  if constexpr (Rank > 1)
    check_part(array, array.region(origin, box).slice(cut_axis, cut), in_slice);
}

}  // namespace

TEST_CASE("create makes floats in a buffer unless told otherwise") {
  const auto array = cle::create(cle::shape{3, 5, 7});
  CHECK(is<cle::device_array<float, 3>>(array));
  CHECK(array.shape() == cle::shape{3, 5, 7});
  CHECK(array.extent(2) == 7);
  CHECK(array.size() == 105);
  CHECK(array.size_bytes() == 420);
  CHECK(array.capacity_bytes() >= 420);
  CHECK(array.device() == cle::default_device());
  REQUIRE_FAILS(array.extent(3), cle::shape_error, "no axis 3");

  const cle::stream line;
  CHECK(cle::create<int>(cle::shape{2, 2}, line).stream() == line);
  need_images();
  CHECK(is<cle::device_array<float, 2, memory_type::image>>(
      cle::create<memory_type::image>(cle::shape{2, 3})));
}

TEST_CASE("create_like takes from the model whatever is not given") {
  const cle::stream line;
  const auto model = cle::create<int>(cle::shape{3, 5}, line);
  const auto twin = cle::create_like(model);
  CHECK(is<plane>(twin));
  CHECK(twin.shape() == model.shape());
  CHECK(twin.stream() == line);
  CHECK(is<cle::device_array<std::uint8_t, 2>>(cle::create_like<std::uint8_t>(model)));
  CHECK(cle::create_like(model, model.device()).stream() == model.device().default_stream());
  CHECK(cle::create_like(model.slice(0, 1)).shape() == cle::shape{5});

  const auto host = counting(cle::shape{4, 9});
  CHECK(is<plane>(cle::create_like(host.view())));
  CHECK(cle::create_like<float>(host, line).shape() == host.shape());

  need_images();
  const auto texture = cle::create_like<memory_type::image>(model);
  CHECK(is<cle::device_array<int, 2, memory_type::image>>(texture));
  CHECK(is<cle::device_array<float, 2, memory_type::image>>(cle::create_like<float>(texture)));
  CHECK(is<plane>(cle::create_like<memory_type::buffer>(texture, line)));
  CHECK(is<cle::device_array<float, 2>>(cle::create_like<float, memory_type::buffer>(texture)));
  CHECK(cle::create_like<memory_type::image>(host).description().starts_with("int32 image"));
}

TEST_CASE("sizes that cannot be had are refused with the numbers") {
  constexpr std::size_t large = std::size_t{1} << 31U;
  REQUIRE_FAILS(cle::create(cle::shape{large, large}), cle::shape_error, "overflows");
  const std::size_t limit = cle::default_device().info().max_buffer_bytes;
  REQUIRE_FAILS(cle::create<std::uint8_t>(cle::shape{limit + 1}), cle::out_of_memory,
                cle::detail::text({"needs ", limit + 1, " bytes in one array, but ",
                                   cle::default_device().name(), " allows ", limit}));
  need_images();
  REQUIRE_FAILS(cle::create<memory_type::image>(cle::shape{1, 1 << 24}), cle::unsupported_error,
                "(1, 16777216) exceeds");
}

TEST_CASE("moving leaves an empty array that can be used again") {
  auto array = cle::push(counting(cle::shape{2, 3}));
  plane heir;
  CHECK(heir.empty());
  CHECK(heir.native_handle() == nullptr);
  CHECK(heir.clone().empty());
  heir = std::move(array);
  CHECK(cle::pull(heir)(1, 2) == 5);
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK(array.shape() == cle::shape{0, 0});
  array.resize({1, 2});
  cle::push(std::vector{8, 9}, array);
  CHECK(cle::pull(array)(0, 1) == 9);
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

TEST_CASE("a clone has its own pixels") {
  const auto check = [](auto array) {
    const auto twin = array.clone();
    cle::push(std::vector<int>(15), array);
    CHECK(twin.stream() == array.stream());
    CHECK(values_of(cle::pull(twin)) == values_of(counting(cle::shape{3, 5})));
  };
  check(cle::push(counting(cle::shape{3, 5}), cle::stream()));
  need_images();
  check(cle::push<memory_type::image>(counting(cle::shape{3, 5})));
}

TEST_CASE("resize allocates only to grow") {
  const cle::stream line;
  auto array = cle::create<int>(cle::shape{40, 50}, line);
  cl_mem handle = array.native_handle();
  const std::size_t capacity = array.capacity_bytes();
  for (const auto& extents : {cle::shape{3, 5}, cle::shape{0, 9}, cle::shape{50, 40}}) {
    array.resize(extents);
    CHECK(array.shape() == extents);
    CHECK(array.native_handle() == handle);
    CHECK(array.capacity_bytes() == capacity);
  }
  array.resize({101, 99});
  CHECK(array.capacity_bytes() >= sizeof(int) * 101 * 99);
  CHECK(array.stream() == line);
  cle::push(counting(cle::shape{101, 99}), array);
  REQUIRE_FAILS(array.resize({1 << 30, 1 << 20}), cle::out_of_memory, "resize");
  CHECK(values_of(cle::pull(array)) == values_of(counting(cle::shape{101, 99})));
}

TEST_CASE("an image can be resized") {
  need_images();
  auto texture = cle::create<int, memory_type::image>(cle::shape{8, 9});
  for (const auto& extents : {cle::shape{3, 5}, cle::shape{0, 4}, cle::shape{11, 7}}) {
    texture.resize(extents);
    cle::push(counting(extents), texture);
    CHECK(values_of(cle::pull(texture)) == values_of(counting(extents)));
  }
}

TEST_CASE("reserve keeps the pixels and makes room") {
  auto array = cle::push(counting(cle::shape{3, 5}));
  array.reserve(10'000);
  CHECK(values_of(cle::pull(array)) == values_of(counting(cle::shape{3, 5})));
  cl_mem handle = array.native_handle();
  array.reserve(10);
  array.resize({100, 100});
  CHECK(array.native_handle() == handle);
  REQUIRE_FAILS(array.reserve(SIZE_MAX / 2), cle::shape_error, "overflows");

  plane fresh;
  fresh.reserve(1000);
  CHECK(fresh.empty());
  CHECK(fresh.capacity_bytes() >= 4000);
}

TEST_CASE("release gives the memory up, unless a view still shows it") {
  const cle::stream line;
  const std::size_t before = line.device().memory().used_bytes;
  auto array = cle::push(counting(cle::shape{3, 5}), line);
  auto row = array.slice(0, 2);
  array.release();
  CHECK(array.shape() == cle::shape{0, 0});
  CHECK(array.capacity_bytes() == 0);
  CHECK(array.stream() == line);
  const auto other = cle::push(std::vector<int>(15), line);
  CHECK(values_of(cle::pull(row)) == std::vector{10, 11, 12, 13, 14});
  row = {};
  CHECK(line.device().memory().used_bytes == before + other.capacity_bytes());
}

TEST_CASE("reshape shows the same pixels") {
  auto array = cle::push(counting(cle::shape{4, 6}));
  const auto volume = array.reshape(cle::shape{2, 3, 4});
  CHECK(cle::pull(volume)(1, 1, 2) == 18);
  check_part(array, volume.slice(2, 1), {1, 5, 9, 13, 17, 21});
  // Rows of the new shape that do not line up with the start of the buffer.
  const auto middle = array.reshape(cle::shape{24}).region({3}, {20}).reshape(cle::shape{4, 5});
  check_part(array, middle.region({1, 1}, {2, 3}), {9, 10, 11, 14, 15, 16});
  REQUIRE_FAILS(array.reshape(cle::shape{5, 5}), cle::shape_error, "(5, 5)");
  REQUIRE_FAILS(array.slice(1, 0).reshape(cle::shape{2, 2}), cle::shape_error, "not contiguous");
}

TEST_CASE("regions and slices of buffers show their pixels and no others") {
  std::mt19937 engine(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose
  for (int round = 0; round < 40; ++round) {
    check_random_parts<memory_type::buffer, 1>(engine);
    check_random_parts<memory_type::buffer, 2>(engine);
    check_random_parts<memory_type::buffer, 3>(engine);
    check_random_parts<memory_type::buffer, 5>(engine);
  }
}

TEST_CASE("regions and slices of images show their pixels and no others") {
  need_images();
  std::mt19937 engine(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose
  for (int round = 0; round < 40; ++round) {
    check_random_parts<memory_type::image, 1>(engine);
    check_random_parts<memory_type::image, 2>(engine);
    check_random_parts<memory_type::image, 3>(engine);
  }
}

TEST_CASE("regions reach past 2^32 pixels") {
  constexpr cle::shape extents{4099, 1025, 1023};
  static_assert(extents[0] * extents[1] * extents[2] > UINT32_MAX);
  if (cle::default_device().info().max_buffer_bytes < extents.size()) SKIP("the device is small");
  {
    auto volume = cle::create<std::uint8_t>(extents);
    const std::vector<std::uint8_t> values{1, 2, 3, 4, 5, 6, 7, 8};
    cle::push(values, volume.region({4097, 1023, 1021}, {2, 2, 2}));
    const auto flat = volume.reshape(cle::shape{extents.size()});
    CHECK(values_of(cle::pull(flat.region({extents.size() - 2}, {2}))) ==
          std::vector<std::uint8_t>{7, 8});
    CHECK(cle::pull(volume.slice(2, 1021).slice(1, 1023))[4097] == 1);
  }
  cle::default_device().trim();
}

TEST_CASE("regions keep their rank, and must lie inside") {
  auto array = cle::push(counting(cle::shape{3, 5, 7}));
  CHECK(array.region({2, 4, 6}, {1, 1, 1}).shape() == cle::shape{1, 1, 1});
  CHECK(array.slice(1, 0).shape() == cle::shape{3, 7});
  CHECK(cle::pull(array.region({3, 1, 1}, {0, 2, 2})).shape() == cle::shape{0, 2, 2});
  REQUIRE_FAILS(
      array.region({0, 3, 0}, {1, 3, 1}), cle::shape_error,
      "a box of shape (1, 3, 1) at (0, 3, 0) reaches outside the array of shape (3, 5, 7)");
  REQUIRE_FAILS(array.region({0, 0, SIZE_MAX}, {1, 1, 2}), cle::shape_error, "outside");
  REQUIRE_FAILS(array.region({0, -1, 0}, {1, 1, 1}), cle::shape_error, "negative");
  REQUIRE_FAILS(array.slice(0, 3), cle::shape_error, "no index 3 on axis 0");
  REQUIRE_FAILS(array.slice(3, 0), cle::shape_error, "axis 3");
}

TEST_CASE("printing shows values, type, shape and device") {
  const std::string on = " on " + cle::default_device().name();
  CHECK(printed(cle::push(std::vector{1.5F, -2.F})) ==
        "[1.5, -2] float32 buffer of shape (2)" + on);
  CHECK(printed(cle::push(std::vector<std::uint8_t>{65, 0})).starts_with("[65, 0] uint8"));
  const auto volume = cle::push(counting(cle::shape{2, 2, 2}));
  CHECK(printed(volume) ==
        "[[[0, 1],\n  [2, 3]],\n [[4, 5],\n  [6, 7]]]\nint32 buffer of shape (2, 2, 2)" + on);
  CHECK(printed(volume.slice(2, 1)).starts_with("[[1, 3],\n [5, 7]]\n"));
  CHECK(printed(plane()) == "[]\nint32 buffer of shape (0, 0)");
}

TEST_CASE("printing elides more than 1000 values") {
  CHECK(printed(cle::push(counting(cle::shape{1000}))).find("...") == std::string::npos);
  CHECK(
      printed(cle::push(counting(cle::shape{1001}))).starts_with("[0, 1, 2, ..., 998, 999, 1000]"));
  need_images();
  CHECK(printed(cle::push<memory_type::image>(counting(cle::shape{501, 2})))
            .starts_with("[[0, 1],\n [2, 3],\n [4, 5],\n ...,\n [996, 997],\n [998, 999],\n"
                         " [1000, 1001]]\nint32 image of shape (501, 2)"));
}
