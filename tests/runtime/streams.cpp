#include <support/support.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include <clespan/core.hpp>
#include <clespan/runtime/device_state.hpp>

#include <array/host_views.hpp>

using host_views::with_steps;
using support::values_of;

namespace {

/// Holds a stream up, so that a missing wait shows every time and not by chance.
class gate {
 public:
  explicit gate(const cle::stream& line) : closed_(line.device().context()) {
    REQUIRE(clEnqueueBarrierWithWaitList(line.native_handle(), 1, &closed_(), nullptr) ==
            CL_SUCCESS);
  }
  gate(const gate&) = delete;
  gate(gate&&) = delete;
  gate& operator=(const gate&) = delete;
  gate& operator=(gate&&) = delete;
  ~gate() { clSetUserEventStatus(closed_(), CL_COMPLETE); }

 private:
  cl::UserEvent closed_;
};

/// Whether `point` has still not happened after work that was free to run has had its chance.
bool is_held_up(const cle::event& point) {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return !point.done();
}

cle::host_array<int, 1> pinned(int value) {
  auto pixels = cle::create_pinned<int>(cle::shape{1001});
  std::fill(pixels.begin(), pixels.end(), value);
  return pixels;
}

template <class Pixels>
bool all_are(const Pixels& pixels, int value) {
  return std::all_of(pixels.begin(), pixels.end(), [=](int pixel) { return pixel == value; });
}

}  // namespace

TEST_CASE("copies of a stream are one queue, and new streams are others") {
  const cle::device device = cle::default_device();
  const cle::stream line(device);
  CHECK(cle::stream(line) == line);
  CHECK(line.device() == device);
  CHECK(line != device.default_stream());
  CHECK(line.native_handle() != cle::stream().native_handle());
  CHECK(device.default_stream() == device.default_stream());
}

TEST_CASE("an event happens when the work before it is complete") {
  const cle::stream line;
  const cle::stream follower;
  CHECK(cle::event().done());
  CHECK(cle::event().native()() == nullptr);
  follower.wait(cle::event());
  cle::event point;
  cle::event later;
  {
    const gate closed(line);
    point = line.record();
    follower.wait(point);
    later = follower.record();
    CHECK(is_held_up(point));
    CHECK(is_held_up(later));
  }
  later.wait();
  CHECK(point.done());
  CHECK(point.native().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE);
}

TEST_CASE("a read on one stream waits for a write on another") {
  const auto ones = pinned(1);
  auto result = pinned(0);
  auto array = cle::push(pinned(9), cle::stream());
  array.stream().finish();
  cle::event pulled;
  {
    const gate closed(array.stream());
    cle::push_async(ones, array);
    array.set_stream(cle::stream());
    pulled = cle::pull_async(array, result);
    CHECK(is_held_up(pulled));
  }
  pulled.wait();
  CHECK(all_are(result, 1));
}

TEST_CASE("a write on one stream waits for a read on another") {
  const auto ones = pinned(1);
  auto result = pinned(0);
  auto array = cle::push(pinned(9), cle::stream());
  cle::event pushed;
  {
    const gate closed(array.stream());
    cle::pull_async(array, result);
    array.set_stream(cle::stream());
    pushed = cle::push_async(ones, array);
    CHECK(is_held_up(pushed));
  }
  pushed.wait();
  CHECK(all_are(result, 9));
  CHECK(all_are(cle::pull(array), 1));
}

TEST_CASE("recycled memory is not overwritten while its old stream still reads it") {
  cle::default_device().trim();
  const auto ones = pinned(1);
  auto result = pinned(0);
  const cle::stream heir;
  auto other = cle::create_like(ones, heir);
  cle::push_async(ones, other).wait();
  auto array = cle::push(pinned(9), cle::stream());
  cl_mem handle = array.native_handle();
  cle::event pushed;
  {
    const gate closed(array.stream());
    cle::pull_async(array, result);
    array = {};
    array = cle::create_like(ones, heir);
    pushed = cle::push_async(ones, array);
    CHECK(array.native_handle() == handle);
    CHECK(is_held_up(pushed));
  }
  pushed.wait();
  CHECK(all_are(result, 9));
}

TEST_CASE("starting work on a new stream does not wait for one that is gone") {
  const auto ones = pinned(1);
  auto first = cle::create_like(ones, cle::stream());
  auto second = cle::create_like(ones, cle::stream());
  cle::event held;
  {
    const gate closed(first.stream());
    held = cle::push_async(ones, first);
    first = {};
    cle::push_async(ones, second);
    CHECK_FALSE(held.done());
  }
  held.wait();
  CHECK(all_are(cle::pull(second), 1));
}

TEST_CASE("strided transfers return while the stream is held up") {
  std::vector<int> memory(2002, -1);
  auto array = cle::push(pinned(5), cle::stream());
  const cle::stream line = array.stream();
  cle::event recorded;
  {
    const gate closed(line);
    const cle::event pulled = cle::pull_async(array, with_steps(memory, cle::shape{1001}, {2}));
    array = {};
    recorded = line.record();
    CHECK(is_held_up(pulled));
  }
  SECTION("a later event covers the transfer") { recorded.wait(); }
  SECTION("so does finishing the stream") { line.finish(); }
  CHECK(std::count(memory.begin(), memory.end(), 5) == 1001);
  CHECK(memory[2000] == 5);
  CHECK(memory[2001] == -1);
}

TEST_CASE("work on an array follows its background transfers") {
  constexpr std::size_t count = 1'500'001;
  std::vector<int> memory(count);
  std::iota(memory.begin(), memory.end(), 0);
  const auto backwards = with_steps(memory, cle::shape{count}, {-1}, count - 1);
  std::vector<float> converted(count);
  auto array = cle::create<int>(cle::shape{count}, cle::stream());

  cle::push_async(backwards, array);
  const auto twin = array.clone();
  const cle::event pulled = cle::pull_async<float>(array, converted);
  cle::push(memory, array);
  pulled.wait();
  CHECK(std::equal(memory.rbegin(), memory.rend(), cle::pull(twin).begin()));
  CHECK(std::equal(memory.rbegin(), memory.rend(), converted.begin(),
                   [](int a, float b) { return static_cast<float>(a) == b; }));
  CHECK((values_of(cle::pull(array)) == memory));
}

TEST_CASE("asynchronous transfers take boxes of buffers and images") {
  const auto check = [](auto array) {
    const std::vector pageable{1, 2, 3};
    auto locked = cle::create_pinned<int>(cle::shape{3});
    cle::push(std::vector<int>(6), array);
    cle::push_async(pageable, array.slice(1, 1));
    cle::pull_async(array.slice(1, 1), locked).wait();
    locked[0] = 7;
    cle::push_async(locked, array.slice(1, 0));
    cle::host_array<int, 2> whole;
    cle::pull_async(array, whole).wait();
    CHECK(values_of(whole) == std::vector{7, 1, 2, 2, 3, 3});
  };
  check(cle::create<int>(cle::shape{3, 2}));
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
  check(cle::create<int, cle::memory_type::image>(cle::shape{3, 2}));
}

TEST_CASE("a failed background transfer is reported once, and the next one works") {
  std::vector<int> memory{1, 2, 3};
  std::size_t uses = 0;
  auto array = cle::create<int>(cle::shape{3}, cle::stream());
  const cle::event failed = cle::push_async(host_views::negated(memory, {&uses, 1}), array);
  SECTION("by its event") { REQUIRE_FAILS(failed.wait(), std::range_error, "broken"); }
  SECTION("by its stream") { REQUIRE_FAILS(array.stream().finish(), std::range_error, "broken"); }
  SECTION("by its array") { REQUIRE_FAILS(cle::pull(array), std::range_error, "broken"); }
  cle::push_async(host_views::negated(memory, {&uses}), array).wait();
  array.stream().finish();
  CHECK(values_of(cle::pull(array)) == std::vector{-1, -2, -3});
  REQUIRE_FAILS(failed.wait(), std::range_error, "broken");
}

TEST_CASE("a wait that throws has still waited for the transfers before it") {
  std::vector<int> memory{1, 2, 3};
  std::size_t uses = 0;
  auto result = pinned(0);
  const cle::stream line;
  const auto nines = cle::push(pinned(9), line);
  auto array = cle::create<int>(cle::shape{3}, line);
  auto closed = std::make_unique<gate>(line);
  const cle::event pulled = cle::pull_async(nines, result);
  const cle::event failed = cle::push_async(host_views::negated(memory, {&uses, 0}), array);
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    closed.reset();
  });
  CHECK_THROWS_AS(failed.wait(), std::range_error);
  CHECK(pulled.done());
  opener.join();
  line.finish();
}

TEST_CASE("a pinned array stays pinned when it grows or is cloned") {
  auto& memory = cle::detail::device_of(cle::default_device().default_stream()).pinned;
  auto host = cle::create_pinned<int>(cle::shape{0, 0});
  const auto pixels = support::random_pixels<int>(cle::shape{301, 211}, 1);
  cle::pull(cle::push(pixels), host);
  CHECK(values_of(host) == values_of(pixels));
  CHECK(memory.contains(&host(300, 210)));
  CHECK(memory.contains(host.clone().data()));
  CHECK_FALSE(memory.contains(pixels.data()));
  const auto row = cle::push(cle::submdspan(host.view(), 300, cle::full_extent));
  CHECK(cle::pull(row)[210] == pixels(300, 210));
  REQUIRE_FAILS(cle::create_pinned(cle::shape{1 << 30, 1 << 20}), cle::out_of_memory, "allows");
}

TEST_CASE("a stream can wait for an event of another device") {
  if (cle::devices().size() < 2) SKIP("there is only one device");
  std::vector<int> relay(100'003);
  const auto source = cle::push(std::vector<int>(relay.size(), 4), cle::devices()[0]);
  auto target = cle::create_like(source, cle::devices()[1]);
  target.stream().wait(cle::pull_async(source, relay));
  cle::push(relay, target);
  CHECK(all_are(cle::pull(target), 4));
}
