// Kernels in plain OpenCL C: arguments, ranges, work-groups, views and streams.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <clespan/core.hpp>
#include <clespan/runtime/device_state.hpp>

#include "launch/pixels.hpp"
#include "support/support.hpp"

using cle::argument_error;
using cle::shape;
using cle::shape_error;
using support::check_pixels;
using support::filled;
using support::random_pixels;
using support::sampled;
using support::values_of;

namespace {

constexpr const char* source = R"(
  #define INDEX ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) \
                 + get_global_id(0))
  #ifdef WIDE
  typedef long count_t;
  #else
  typedef unsigned short count_t;
  #endif
  typedef count_t tally;
  typedef struct { int step; float weight; } rule;

  kernel void scale(global const float* src, global float* dst, float factor) {
    dst[INDEX] = src[INDEX] * factor;
  }
  kernel void reverse(constant int* src, global int* dst) {
    dst[get_global_id(0)] = src[get_global_size(0) - 1 - get_global_id(0)];
  }
  kernel void careless(global int* src, global int* dst) { dst[INDEX] = src[INDEX] + 1; }
  kernel void coordinates(global int* dst) {
    dst[INDEX] = get_global_id(2) * 100 + get_global_id(1) * 10 + get_global_id(0);
  }
  kernel void group_shape(global int* dst) {
    dst[INDEX] = get_local_size(1) * 10 + get_local_size(0);
  }
  kernel __attribute__((reqd_work_group_size(2, 1, 1))) void pairs(global int* dst) {
    dst[INDEX] = get_local_size(0);
  }
  kernel void numbers(global long* dst, char a, uchar b, int c, unsigned int d, long e, ulong f) {
    dst[0] = a; dst[1] = b; dst[2] = c; dst[3] = d; dst[4] = e; dst[5] = f;
  }
  kernel void vectors(global float4* dst, float4 a, int3 b, long16 c) {
    dst[0] = a + (float4)(convert_float3(b), c.sf);
  }
  kernel void named_types(global tally* dst, tally start, rule how) {
    dst[INDEX] = start + INDEX * how.step * how.weight;
  }
  kernel void mirror(global int* pixels, local int* part) {
    part[get_local_id(0)] = pixels[INDEX];
    barrier(CLK_LOCAL_MEM_FENCE);
    pixels[INDEX] = part[get_local_size(0) - 1 - get_local_id(0)];
  }
)";

cle::kernel kernel(const char* name) { return cle::program::from_string(source)[name]; }

void need_groups_of(std::size_t size, const cle::kernel& launched) {
  if (launched.work_group_limit() < size) SKIP("the device's work-groups are too small");
}

struct kernel_queues : cle::detail::command_observer {
  void queued(const cle::detail::queue_state& queue, const cle::detail::command& what,
              cl_event /*event*/) override {
    if (what.kind == cle::detail::command_kind::kernel) queues.push_back(queue.handle());
  }
  std::vector<cl_command_queue> queues;
};

}  // namespace

TEST_CASE("the range is the output's shape, with x last") {
  auto dst = filled<int>(shape{3, 5, 7}, -1);
  kernel("coordinates")(dst);
  check_pixels(dst, [](int z, int y, int x) { return (z * 100) + (y * 10) + x; });

  auto row = filled<int>(shape{8}, -1);
  kernel("coordinates").over(shape{2, 3})(row);
  CHECK(values_of(cle::pull(row)) == std::vector{0, 1, 2, 10, 11, 12, -1, -1});
}

TEST_CASE("a range that cannot be guessed is asked for") {
  auto plane = filled<int>(shape{2, 3}, 4);
  auto other = filled<int>(shape{6}, 0);
  REQUIRE_FAILS(kernel("reverse")(other, plane), shape_error, "never reads get_global_id(1)");
  REQUIRE_FAILS(kernel("careless")(plane, other), shape_error, "either may be the output");
  REQUIRE_FAILS(kernel("coordinates")(cle::create<int>(shape{1, 2, 2, 2})), shape_error, "1 to 3");
  const auto packed = cle::program::from_string(
      "kernel void packed(global int2* dst) { dst[get_global_id(0)] = 7; }");
  REQUIRE_FAILS(packed.kernel()(other), shape_error, "vectors of 2");
  packed.kernel().over(shape{3})(other);
  check_pixels(other, [](int, int, int) { return 7; });
  kernel("careless")(plane, cle::out(other));
  check_pixels(other, [](int, int, int) { return 5; });
}

TEST_CASE("a kernel without parameters runs, and spoils none beside it") {
  const auto program = cle::program::from_string(R"(
    kernel void nothing() {}
    typedef int number;
    kernel void nothing_more(void) {}
    kernel void seven(global number* dst) { dst[get_global_id(0)] = 7; })");
  REQUIRE_FAILS(program["nothing"](), argument_error, "nothing: no output gives it a range");
  REQUIRE_FAILS(program["nothing_more"](1), argument_error, "takes 0 arguments");
  CHECK_NOTHROW(program["nothing_more"].over(shape{1})());
  auto dst = cle::create<int>(shape{2});
  program["seven"](dst);
  CHECK(values_of(cle::pull(dst)) == std::vector{7, 7});
}

TEST_CASE("a new shape, scalar or program object compiles nothing") {
  kernel("scale").prepare(cle::create(shape{1}), cle::create(shape{1}), 1);
  const std::size_t before = support::programs_built();
  for (const int width : {3, 11}) {
    const auto pixels = random_pixels<float>(shape{2, width}, 1);
    auto dst = filled<float>(shape{2, width}, -1);
    kernel("scale")(cle::push(pixels), dst, width);
    check_pixels(
        dst, [&, p = sampled(pixels)](int, int y, int x) { return p(0, y, x) * width; }, 1e-3);
  }
  CHECK(support::programs_built() == before);
}

TEST_CASE("a number takes the parameter's type if that holds it") {
  auto dst = filled<std::int64_t>(shape{6}, 0);
  const cle::kernel numbers = kernel("numbers").over(shape{1});
  constexpr auto lowest = std::numeric_limits<std::int64_t>::min();
  numbers(dst, -128, std::size_t{255}, true, 4294967295LL, lowest, ~std::uint64_t{0});
  CHECK(values_of(cle::pull(dst)) ==
        std::vector<std::int64_t>{-128, 255, 1, 4294967295, lowest, -1});

  REQUIRE_FAILS(numbers(dst, -129, 0, 0, 0, 0, 0), argument_error,
                "(a) is -129, which does not fit");
  REQUIRE_FAILS(numbers(dst, 128, 0, 0, 0, 0, 0), argument_error, "(a) is 128");
  REQUIRE_FAILS(numbers(dst, 0, 256, 0, 0, 0, 0), argument_error, "(b) is 256");
  REQUIRE_FAILS(numbers(dst, 0, 0, 2147483648U, 0, 0, 0), argument_error, "(c) is 2147483648");
  REQUIRE_FAILS(numbers(dst, 0, 0, 0, -1, 0, 0), argument_error, "(d) is -1");
  REQUIRE_FAILS(numbers(dst, 0, 0, 0, 0, ~std::uint64_t{0}, 0), argument_error, "(e) is 184467");
  REQUIRE_FAILS(numbers(dst, 0, 0, 0, 0, 0, -1), argument_error, "(f) is -1");
  REQUIRE_FAILS(numbers(dst, 0, 0, 2.0f, 0, 0, 0), argument_error,
                "numbers: argument 4 (c) must be an integer (int), but is a number of type float");
  auto reals = cle::create(shape{1});
  REQUIRE_FAILS(kernel("scale")(reals, reals, 1e39), argument_error, "(factor) is 1e+39");
}

TEST_CASE("vectors, typedefs and structs") {
  auto sum = filled<float>(shape{4}, 0);
  cl_long16 wide{};
  wide.s[15] = 40;
  const cl_float4 reals{{1, 2, 3, 4}};
  const cl_int3 integers{{10, 20, 30}};
  const cle::kernel vectors = kernel("vectors").over(shape{1});
  vectors(sum, reals, integers, wide);
  CHECK(values_of(cle::pull(sum)) == std::vector<float>{11, 22, 33, 44});
  REQUIRE_FAILS(vectors(sum, integers, integers, wide), argument_error, "(a) must be a cl_float4");
  REQUIRE_FAILS(vectors(sum, cl_float2{}, integers, wide), argument_error, "but is a cl_float2");
  REQUIRE_FAILS(vectors(sum, 1.0f, integers, wide), argument_error, "(a) must be a cl_float4");

  struct rule {
    cl_int step;
    cl_float weight;
  };
  const cle::kernel_argument how = cle::by_value(rule{4, 0.5f});
  auto counts = filled<std::uint16_t>(shape{3}, 0);
  kernel("named_types")(counts, 7, how);
  check_pixels(counts, [](int, int, int x) { return 7 + (2 * x); });
  REQUIRE_FAILS(kernel("named_types")(counts, 70000, how), argument_error, "fit its type ushort");
  REQUIRE_FAILS(kernel("named_types")(counts, 7, 1.0), argument_error, "by_value() of a rule");
  const auto wide_program = cle::program::from_string(source, {.defines = {{"WIDE"}}});
  REQUIRE_FAILS(wide_program["named_types"](counts, 7, how), argument_error,
                "(dst) must be a buffer of int64");
}

TEST_CASE("a wrong count or kind names the kernel and the parameter") {
  auto reals = filled<float>(shape{4}, 1);
  auto integers = filled<int>(shape{4}, 1);
  const cle::kernel scale = kernel("scale");
  REQUIRE_FAILS(scale(reals, reals), argument_error,
                "scale: takes 3 arguments (src, dst, factor), but was given 2");
  REQUIRE_FAILS(scale(reals, reals, 1, 2), argument_error, "but was given 4");
  REQUIRE_FAILS(scale(reals, reals, reals), argument_error, "(factor) must be a number (float)");
  REQUIRE_FAILS(scale(1.0, reals, 1), argument_error, "(src) must be a buffer of float32");
  REQUIRE_FAILS(scale(reals, integers, 1), argument_error,
                "scale: argument 2 (dst) must be a buffer of float32, but is a buffer of int32");
  REQUIRE_FAILS(scale(reals, cle::local_memory<float>(4), 1), argument_error, "is local memory");
  REQUIRE_FAILS(scale(cle::out(reals), reals, 1), argument_error, "can only read it");
  REQUIRE_FAILS(scale(cle::float_positions(reals), reals, 1), argument_error, "no POS_ macros");
  REQUIRE_FAILS(scale(reals, std::as_const(reals), 1), argument_error, "(dst) is const");
  check_pixels(reals, [](int, int, int) { return 1; });
}

TEST_CASE("an array of another device is refused") {
  const cle::device own = cle::default_device();
  cl_device_id id = own.native_handle();
  const cl::Context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
  const cle::device other = cle::borrow_device(context(), id);
  auto here = filled<float>(shape{4}, 1);
  auto there = filled<float>(shape{4}, 2, other);
  const cle::kernel scale = kernel("scale");
  REQUIRE_FAILS(scale(here, there, 1), argument_error, "scale: argument 2 (dst) is on device");
  scale(there, there, 3);
  scale(here, here, 3);
  check_pixels(there, [](int, int, int) { return 6; });
  check_pixels(here, [](int, int, int) { return 3; });
}

TEST_CASE("empty arrays") {
  auto none = cle::create(shape{0, 3});
  auto some = filled<float>(shape{2, 3}, 1);
  CHECK_NOTHROW(kernel("scale")(none, none, 2));
  REQUIRE_FAILS(kernel("scale")(none, some, 2), shape_error, "(src) is empty");
  REQUIRE_FAILS(kernel("scale")(cle::device_array<float, 2>(), some, 2), shape_error, "is empty");
}

TEST_CASE("work-groups") {
  const cle::kernel groups = kernel("group_shape");
  const std::size_t limit = groups.work_group_limit();
  CHECK(limit >= 1);
  CHECK(limit <= cle::default_device().info().max_work_group_size);
  auto dst = filled<int>(shape{4, 6}, 0);
  CHECK(groups.work_group_limit(dst) == limit);
  REQUIRE_FAILS(groups.in_groups_of(shape{3, 3})(dst), shape_error,
                "do not divide the range (4, 6)");
  REQUIRE_FAILS(groups.in_groups_of(shape{0, 3})(dst), shape_error, "do not divide");
  REQUIRE_FAILS(groups.in_groups_of(shape{3})(dst), shape_error, "differ in rank");
  REQUIRE_FAILS(groups.in_groups_of(shape{limit + 1})(cle::create<int>(shape{limit + 1})),
                shape_error, "exceed its limit");

  need_groups_of(6, groups);
  groups.in_groups_of(shape{2, 3})(dst);
  check_pixels(dst, [](int, int, int) { return 23; });
  kernel("pairs")(dst);
  check_pixels(dst, [](int, int, int) { return 2; });
  REQUIRE_FAILS(kernel("pairs").in_groups_of(shape{1, 3})(dst), shape_error,
                "requires work-groups");
}

TEST_CASE("local memory") {
  const cle::kernel mirror = kernel("mirror").in_groups_of(shape{3});
  need_groups_of(3, mirror);
  auto pixels = cle::push(std::vector{1, 2, 3, 4, 5, 6});
  mirror(pixels, cle::local_memory<int>(3));
  CHECK(values_of(cle::pull(pixels)) == std::vector{3, 2, 1, 6, 5, 4});
  REQUIRE_FAILS(mirror(pixels, pixels), argument_error, "(part) must be local_memory() for int");
  REQUIRE_FAILS(mirror(pixels, cle::local_memory<char>(3)), argument_error, "local memory of int8");
  REQUIRE_FAILS(mirror(pixels, cle::local_memory<int>(0)), argument_error, "no local memory");
  REQUIRE_FAILS(mirror(pixels, cle::local_memory<int>(std::size_t{1} << 62U)), argument_error,
                "bytes of local memory");
}

TEST_CASE("a view acts as its dense copy, and its surroundings stay") {
  const auto pixels = random_pixels<float>(shape{3, 5, 7}, 1);
  const auto src = cle::push(pixels);
  auto dst = filled<float>(shape{6, 9}, -1);
  kernel("scale")(src.slice(2, 4), dst.region({2, 1}, {3, 5}), 2);
  check_pixels(dst, [p = sampled(pixels)](int, int y, int x) {
    return y >= 2 && y < 5 && x >= 1 && x < 6 ? 2 * p(y - 2, x - 1, 4) : -1;
  });

  auto partly = filled<int>(shape{6}, -1);
  kernel("coordinates").over(shape{2})(partly.region({1}, {4}));
  CHECK(values_of(cle::pull(partly)) == std::vector{-1, 0, 1, -1, -1, -1});
}

TEST_CASE("an output that overlaps an input is right, and two outputs are refused") {
  const auto pixels = random_pixels<int>(shape{5001}, 1, 0, 1000000);
  const sampled p(pixels);
  auto row = cle::push(pixels);
  kernel("reverse")(row, row);
  check_pixels(row, [&](int, int, int x) { return p(0, 0, 5000 - x); });

  cle::push(pixels, row);
  kernel("reverse")(row, row.region({1}, {5000}));
  check_pixels(row, [&](int, int, int x) { return p(0, 0, x == 0 ? 0 : 5000 - x); });

  auto rows = filled<int>(shape{2, 3}, 1);
  REQUIRE_FAILS(kernel("careless")(rows, rows), argument_error, "(src) overlaps dst");
  kernel("careless")(cle::in(rows), rows);
  kernel("careless")(rows.slice(0, 0), rows.slice(0, 1));
  check_pixels(rows, [](int, int y, int) { return 2 + y; });
}

TEST_CASE("two outputs may be any boxes of one array that have no pixel in common") {
  const cle::kernel mark = cle::program::from_string(R"(
    kernel void mark(global int* a, global int* b) { a[0] = 1; b[0] = 2; })")
                               .kernel()
                               .over(shape{1});
  auto volume = filled<int>(shape{3, 4, 5}, 0);
  mark(volume.slice(2, 0), volume.slice(2, 1));
  check_pixels(volume, [](int z, int y, int x) { return z + y == 0 && x < 2 ? x + 1 : 0; });

  const auto fixed = volume.region({1, 2, 2}, {2, 2, 2});
  for (int z = 0; z < 3; ++z) {
    for (int y = 0; y < 3; ++y) {
      for (int x = 0; x < 4; ++x) {
        CAPTURE(z, y, x);
        const auto moving = volume.region({z, y, x}, {1, 2, 2});
        if (z > 0 && y > 0 && x > 0) {
          REQUIRE_FAILS(mark(fixed, moving), argument_error, "(a) overlaps b");
        } else {
          CHECK_NOTHROW(mark(fixed, moving));
        }
      }
    }
  }
}

TEST_CASE("a launch runs on its output's stream, after its inputs are ready") {
  const cle::stream producer;
  const cle::stream consumer;
  auto src = filled<float>(shape{64}, 1, producer);
  auto dst = filled<float>(shape{64}, 0, consumer);
  const cle::kernel scale = kernel("scale");
  const auto seen = std::make_shared<kernel_queues>();
  cle::detail::device_of(producer).add_observer(seen);
  for (int round = 0; round < 5; ++round) {
    scale(src, dst, 2);
    scale(dst, src, 3);
  }
  check_pixels(src, [](int, int, int) { return 7776; });
  REQUIRE(seen->queues.size() == 10);
  CHECK(seen->queues[0] == consumer.native_handle());
  CHECK(seen->queues[1] == producer.native_handle());
}

TEST_CASE("plain kernels take images") {
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
  constexpr auto image = cle::memory_type::image;
  const auto program = cle::program::from_string(R"(
    kernel void top(read_only image3d_t src, write_only image2d_t dst) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(dst, at, read_imagef(src, (int4)(at, get_image_depth(src) - 1, 0)));
    }
    kernel void sampling(sampler_t how) {})");
  const auto pixels = random_pixels<float>(shape{3, 5, 7}, 1);
  const sampled p(pixels);
  const auto src = cle::push<image>(pixels);
  auto dst = filled<float, image>(shape{5, 7}, -1);
  program["top"](src.region({0, 1, 2}, {2, 3, 4}), dst.region({1, 0}, {3, 4}));
  check_pixels(dst,
               [&](int, int y, int x) { return y >= 1 && y < 4 && x < 4 ? p(1, y, x + 2) : -1; });
  program["top"](src, dst);
  check_pixels(dst, [&](int, int y, int x) { return p(2, y, x); });

  REQUIRE_FAILS(program["top"](cle::push(pixels), dst), argument_error,
                "top: argument 1 (src) must be an image of 3 axes, but is a buffer");
  REQUIRE_FAILS(program["top"](dst, dst), argument_error, "(src) must be an image of 3 axes");
  REQUIRE_FAILS(program["top"](src, std::as_const(dst)), argument_error, "(dst) is written");
  REQUIRE_FAILS(program["sampling"](1), cle::unsupported_error, "(how) is a sampler");
  REQUIRE_FAILS(kernel("scale")(dst, dst, 1), argument_error, "but is an image of float32");
}

TEST_CASE("threads share programs and kernels from a cold start", "[threads]") {
  const auto program = cle::program::from_string(R"(
    kernel void add(IMAGE_dst_TYPE dst, int amount) {
      const POS_dst_TYPE at = POS_dst_INSTANCE(get_global_id(0), 0, 0, 0);
      WRITE_IMAGE(dst, at, READ_IMAGE(dst, unused, at).x + amount);
    }
    kernel void twice(global int* pixels) { pixels[get_global_id(0)] *= 2; })");
  const std::size_t before = support::programs_built();
  std::array<std::vector<int>, 8> results;
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::size_t index = 0; index < results.size(); ++index) {
    threads.emplace_back([&, index] {
      auto pixels = filled<int>(shape{33}, 0, cle::stream());
      for (int round = 0; round < 50; ++round) program["add"](pixels, index + 1);
      program["twice"](pixels);
      results[index] = values_of(cle::pull(pixels));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t index = 0; index < results.size(); ++index) {
    CHECK(results[index] == std::vector<int>(33, 100 * static_cast<int>(index + 1)));
  }
  CHECK(support::programs_built() == before + 2);
}
