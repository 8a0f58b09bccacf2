// The CLIJ dialect, with kernels of its newer flavour: one text for all ranks.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <clespan/core.hpp>

#include "launch/pixels.hpp"
#include "support/support.hpp"

using cle::argument_error;
using cle::shape;
using support::check_pixels;
using support::filled;
using support::random_pixels;
using support::sampled;
using support::values_of;

namespace {

constexpr auto buffer = cle::memory_type::buffer;
constexpr auto image = cle::memory_type::image;

constexpr const char* source = R"(
  constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                               CLK_FILTER_NEAREST;
  #define IDS const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2)

  // Reads from one offset and writes to another; not WRITE_IMAGE(src, ...).
  kernel void shift(IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, const int4 from, const int4 to) {
    IDS;
    const POS_src_TYPE here = POS_src_INSTANCE(x, y, z, 0);
    const IMAGE_src_PIXEL_TYPE value =
        READ_IMAGE(src, sampler, here + POS_src_INSTANCE(from.x, from.y, from.z, 0)).x;
    WRITE_IMAGE(dst, POS_dst_INSTANCE(x + to.x, y + to.y, z + to.z, 0),
                CONVERT_dst_PIXEL_TYPE(value));
  }

  kernel void extents(IMAGE_answer_TYPE answer, IMAGE_dst_TYPE dst, IMAGE_answer_PIXEL_TYPE base) {
    WRITE_answer_IMAGE(answer, POS_answer_INSTANCE(0, 0, 0, 0), base +
        GET_IMAGE_DEPTH(dst) * 100 + GET_IMAGE_HEIGHT(dst) * 10 + GET_IMAGE_WIDTH(dst));
  }

  float first_of(IMAGE_src_TYPE src, int y);
  kernel void row_starts(IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {
    IDS;
    WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, z, 0), first_of(src, y));
  }
  float first_of(IMAGE_src_TYPE src, int y) {
    return READ_IMAGE(src, sampler, POS_src_INSTANCE(0, y, 0, 0)).x + GET_IMAGE_WIDTH(src);
  }

  kernel void accumulate(IMAGE_total_TYPE total) {
    IDS;
    const POS_total_TYPE at = POS_total_INSTANCE(x, y, z, 0);
    WRITE_IMAGE(total, at, READ_IMAGE(total, sampler, at).x + 1);
  }

  kernel void tally(IMAGE_src_TYPE src, IMAGE_count_TYPE count, IMAGE_ticket_TYPE ticket) {
    IDS;
    if (READ_IMAGE(src, sampler, POS_src_INSTANCE(x, y, z, 0)).x > 0) {
      WRITE_IMAGE(ticket, POS_ticket_INSTANCE(0, 0, 0, 0), CONVERT_ticket_PIXEL_TYPE(atomic_inc(count)));
    }
  }

  kernel void resample(IMAGE_src_TYPE src, IMAGE_dst_TYPE dst) {
    IDS;
    const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    WRITE_IMAGE(dst, POS_dst_INSTANCE(x, y, z, 0),
                READ_IMAGE(src, linear, POS_src_INSTANCE(x + 0.75f, y + 0.5f, z + 0.5f, 0)).x);
  }

  kernel void corner(IMAGE_dst_TYPE dst) {
    const POS_dst_TYPE last = POS_dst_INSTANCE(GET_IMAGE_WIDTH(dst) - 1, GET_IMAGE_HEIGHT(dst) - 1,
                                               GET_IMAGE_DEPTH(dst) - 1, 0);
    WRITE_IMAGE(dst, last, READ_IMAGE(dst, sampler, last + 5).x + 1);
  }

  kernel void offsets(IMAGE_dst_TYPE dst) {
    dst[0] = clespan_nearest_3D((int4)(70000, 70000, 3, 1), (int4)(80000, 69999, 2, 0));
    dst[1] = clespan_offset_2D((int4)(70000, 70000, 1, 1), (int2)(1, 69999));
  }
)";

cle::kernel kernel(const char* name) {
  static const auto program = cle::program::from_string(source);
  return program[name];
}

constexpr cl_int4 none{};

void need_images() {
  if (!cle::default_device().info().supports_images) SKIP("the device has no images");
}

template <class From, class To>
std::vector<To> converted(const std::vector<From>& values) {
  auto dst = filled<To>(shape{values.size()}, 1);
  kernel("shift")(cle::push(values), dst, none, none);
  return values_of(cle::pull(dst));
}

// Reads repeat the edge and writes outside are dropped, for seeded offsets.
template <class T, cle::memory_type From, cle::memory_type To, std::size_t Rank>
void check_borders(const shape<Rank>& extents) {
  std::mt19937 engine(Rank);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  const auto offset = [&] {
    cl_int4 value{};
    for (std::size_t axis = 0; axis < Rank; ++axis)
      value.s[axis] = static_cast<int>(engine() % 5) - 2;
    return value;
  };
  const auto pixels =
      random_pixels<T>(extents, 1, std::numeric_limits<T>::is_signed ? T(-100) : T(0), 100);
  const sampled p(pixels);
  for (int round = 0; round < 8; ++round) {
    const cl_int4 from = offset();
    const cl_int4 to = offset();
    auto dst = filled<T, To>(extents, 111);
    kernel("shift")(cle::push<From>(pixels), dst, from, to);
    check_pixels(dst, [&](int z, int y, int x) {
      z -= to.s[2];
      y -= to.s[1];
      x -= to.s[0];
      return p.contains(z, y, x) ? p(z + from.s[2], y + from.s[1], x + from.s[0]) : 111;
    });
  }
}

}  // namespace

TEST_CASE("borders of buffers, in each rank") {
  check_borders<std::int8_t, buffer, buffer>(shape{7});
  check_borders<std::uint16_t, buffer, buffer>(shape{5, 7});
  check_borders<float, buffer, buffer>(shape{3, 5, 7});
  check_borders<float, buffer, buffer>(shape{1, 5, 1});
}

TEST_CASE("borders of images") {
  need_images();
  check_borders<std::int16_t, image, image>(shape{5, 7});
  check_borders<std::uint8_t, image, image>(shape{7});
  check_borders<float, image, buffer>(shape{3, 5, 7});
  if (support::full()) {
    check_borders<std::int8_t, image, image>(shape{5, 7});
    check_borders<std::uint16_t, buffer, image>(shape{5, 7});
    check_borders<std::int32_t, image, image>(shape{5, 7});
    check_borders<float, image, image>(shape{5, 7});
  }
}

TEST_CASE("writes to 3D images") {
  need_images();
  if (!cle::default_device().info().has_extension("cl_khr_3d_image_writes")) {
    auto dst = cle::create<float, image>(shape{2, 2, 2});
    REQUIRE_FAILS(kernel("shift")(dst, dst, none, none), cle::unsupported_error,
                  "dst needs cl_khr");
    return;
  }
  check_borders<std::uint32_t, image, image>(shape{3, 5, 7});
}

TEST_CASE("CONVERT truncates and saturates, and keeps an integer's low bits") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> reals{2.9f, -2.9f, 300, 2147483648.0f, -infinity, std::nanf("")};
  CHECK(converted<float, std::uint8_t>(reals) == std::vector<std::uint8_t>{2, 0, 255, 255, 0, 0});
  CHECK(converted<float, int>(reals) == std::vector{2, -2, 300, INT32_MAX, INT32_MIN, 0});
  CHECK(converted<float, std::int64_t>(reals) ==
        std::vector<std::int64_t>{2, -2, 300, 2147483648, INT64_MIN, 0});
  CHECK(converted<std::int64_t, std::uint32_t>({16777217, -1, 4294967296}) ==
        std::vector<std::uint32_t>{16777217, 0, UINT32_MAX});
  if (cle::default_device().info().supports_double) {
    CHECK(converted<double, int>({16777217.5, -1e300}) == std::vector{16777217, INT32_MIN});
  }
}

TEST_CASE("extents are arguments, so a new shape compiles nothing") {
  auto answer = filled<int>(shape{1}, 0);
  // Direction comes from use, not from a name such as dst.
  const auto extents_of = [&](const auto& dst) {
    kernel("extents")(answer, dst, 1000);
    return cle::pull(answer)(0);
  };
  CHECK(extents_of(cle::create(shape{2, 3, 4})) == 1234);
  CHECK(extents_of(cle::create(shape{3, 4})) == 1134);
  const std::size_t before = support::programs_built();
  CHECK(extents_of(cle::create(shape{9, 1, 7})) == 1917);
  CHECK(extents_of(cle::create(shape{8})) == 1118);
  CHECK(support::programs_built() == before);
  REQUIRE_FAILS(kernel("extents")(answer, cle::create(shape{8}), 0.5), argument_error,
                "(base) must be an integer");
}

TEST_CASE("a kernel that hands an array to a function is compiled for each shape") {
  for (const int width : {3, 4}) {
    const auto pixels = random_pixels<std::uint8_t>(shape{2, width}, 1);
    auto dst = filled<float>(shape{2, 5}, -1);
    kernel("row_starts")(cle::push(pixels), dst);
    check_pixels(dst, [&, p = sampled(pixels)](int, int y, int) { return p(0, y, 0) + width; });
  }
}

TEST_CASE("an array that is used as a pointer may be written") {
  auto counts = filled<int>(shape{3}, 5);
  auto ticket = filled<int>(shape{1}, 0);
  kernel("tally").over(shape{4})(cle::push(std::vector{0, 7, 0, 0}), counts.region({1}, {1}),
                                 ticket);
  CHECK(values_of(cle::pull(counts)) == std::vector{5, 6, 5});
  CHECK(cle::pull(ticket)(0) == 5);
}

TEST_CASE("in place") {
  auto row = cle::push(std::vector<float>{1, 2, 3, 4});
  kernel("shift")(row, row, cl_int4{{-1, 0, 0, 0}}, none);
  kernel("accumulate")(row);
  CHECK(values_of(cle::pull(row)) == std::vector<float>{2, 2, 3, 4});

  need_images();
  auto texture = cle::push<image>(std::vector<float>{1, 2, 3, 4});
  kernel("shift")(texture, texture, cl_int4{{-1, 0, 0, 0}}, none);
  CHECK(values_of(cle::pull(texture)) == std::vector<float>{1, 1, 2, 3});
  REQUIRE_FAILS(kernel("accumulate")(texture), argument_error, "both reads and writes it");
}

TEST_CASE("float positions interpolate") {
  need_images();
  const auto pixels = random_pixels<float>(shape{5, 7}, 1);
  auto dst = filled<float>(shape{5, 7}, -1);
  kernel("resample")(cle::float_positions(cle::push<image>(pixels)), dst);
  check_pixels(
      dst,
      [p = sampled(pixels)](int, int y, int x) {
        return (0.75 * p(0, y, x)) + (0.25 * p(0, y, x + 1));
      },
      0.5);
  REQUIRE_FAILS(kernel("resample")(cle::float_positions(cle::push(pixels)), dst), argument_error,
                "(src) must be an image");
}

TEST_CASE("wrong arguments of a kernel in the dialect") {
  auto row = filled<float>(shape{4}, 1);
  const cle::kernel shift = kernel("shift");
  REQUIRE_FAILS(shift(row, row), argument_error, "shift: takes 4 arguments (src, dst, from, to)");
  REQUIRE_FAILS(shift(1, row, none, none), argument_error, "argument 1 (src) must be an array");
  REQUIRE_FAILS(shift(cle::create(shape{1, 1, 1, 1}), row, none, none), argument_error,
                "1 to 3 axes");
  REQUIRE_FAILS(shift(row, row, row, none), argument_error, "(from) must be a cl_int4");
  REQUIRE_FAILS(shift(row, std::as_const(row), none, none), argument_error, "(dst) is written");
  REQUIRE_FAILS(shift(row, cle::in(row), none, none), argument_error, "(dst) is written");
  REQUIRE_FAILS(shift(cle::create(shape{0}), row, none, none), cle::shape_error, "(src) is empty");
  REQUIRE_FAILS(shift.work_group_limit(), argument_error, "the arguments of a launch");
  CHECK(shift.work_group_limit(row, row, none, none) >= 1);

  const auto hidden = cle::program::from_string(R"(
    #define AMOUNTS int a, int b
    kernel void add(IMAGE_dst_TYPE dst, AMOUNTS) {})");
  REQUIRE_FAILS(hidden.kernel()(row, 1), cle::unsupported_error, "must spell out");
}

TEST_CASE("offsets have 64 bits") {
  auto offsets = filled<std::int64_t>(shape{2}, 0);
  kernel("offsets").over(shape{1})(offsets);
  CHECK(values_of(cle::pull(offsets)) == std::vector<std::int64_t>{14699999999, 4899930001});
}

TEST_CASE("an array of more than 2^32 pixels") {
  const shape extents{3, 40000, 36000};
  const cle::device chosen = cle::default_device();
  const cle::device_info& device = chosen.info();
  if (device.max_buffer_bytes < extents.size() || (device.shares_host_memory && !support::full())) {
    SKIP("it takes a buffer of 4.3 GB");
  }
  auto huge = cle::create<std::uint8_t>(extents);
  const auto last = huge.region({2, 39999, 35999}, {1, 1, 1});
  cle::push(std::vector<std::uint8_t>{41}, last);
  kernel("corner").over(shape{1})(huge);
  CHECK(cle::pull(last)(0, 0, 0) == 42);
}
