#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>

#include <clespan/ops/layout.hpp>

#include "geometry_reference.hpp"

using namespace geometry;

namespace {

grid transposed(const grid& src, std::size_t axis, std::size_t other) {
  const auto swapped = [&](voxel at) {
    std::swap(at[axis], at[other]);
    return at;
  };
  return {swapped(src.size), [&](const voxel& at) { return src(swapped(at)); }};
}

/// The box of `size` at `start`, with the edge repeated, or else with `outside`.
grid box(const grid& src, const voxel& start, const voxel& size, double outside = 0) {
  return {size, [&](voxel at) {
            for (std::size_t k = 0; k < 3; ++k) at[k] += start[k];
            if (outside != 0 && !src.holds(at)) return outside;
            for (std::size_t k = 0; k < 3; ++k) {
              at[k] = std::clamp<std::int64_t>(at[k], 0, src.size[k] - 1);
            }
            return src(at);
          }};
}

grid pasted(const grid& src, const grid& dst, const voxel& start) {
  return {dst.size, [&](const voxel& at) {
            const voxel from{at[0] - start[0], at[1] - start[1], at[2] - start[2]};
            return src.holds(from) ? src(from) : dst(at);
          }};
}

cle::shape<3> shape_of(const voxel& size) { return {size[0], size[1], size[2]}; }

using row = std::vector<int>;

}  // namespace

TEST_CASE("transpositions swap two axes, on either side of a tile's edge") {
  for_pixel_types<std::uint8_t, float, std::int64_t>([]<class T>(T) {
    for (const cle::shape<3> extents : {cle::shape{9, 33, 65}, cle::shape{67, 2, 31},
                                        cle::shape{3, 64, 32}, cle::shape{1, 1, 1}}) {
      const auto src = speckles<T>(extents);
      CHECK(same(cle::transpose_xy(src), transposed(src, 1, 2)));
      CHECK(same(cle::transpose_xz(src), transposed(src, 0, 2)));
      CHECK(same(cle::transpose_yz(src), transposed(src, 0, 1)));
    }
  });
  const auto plane = speckles(cle::shape{11, 13});
  CHECK(cle::transpose_xy(plane).shape() == cle::shape{13, 11});
  CHECK(same(cle::transpose_xz(plane), transposed(plane, 0, 2)));
  CHECK(cle::transpose_xy(row_of({1, 2, 3})).shape() == cle::shape{3, 1});
}

TEST_CASE("random boxes are cropped, padded, pasted and shifted") {
  for_pixel_types<std::uint8_t, float>([]<class T>(T) {
    std::mt19937 engine(5);
    const auto draw = [&](int lowest, int highest, std::int64_t x_unit) {
      std::uniform_int_distribution<std::int64_t> any(lowest, highest);
      return voxel{any(engine), any(engine), any(engine) * x_unit};
    };
    for (unsigned round = 0; round < 40; ++round) {
      INFO(round);
      const std::int64_t unit = round % 2 == 0 ? 16 : 3;  // rows of whole packs move as packs
      const auto src = speckles<T>(shape_of(draw(1, 9, unit)), round);
      const grid in(src);
      const voxel start = draw(-3, 5, unit);
      const voxel size = draw(1, 7, unit);
      CHECK(same(cle::crop(src, start, shape_of(size)), box(in, start, size)));

      auto canvas = junk<T>(shape_of(size));
      const grid expected = pasted(in, canvas, start);
      cle::paste(src, canvas, start);
      CHECK(same(canvas, expected));
      CHECK(same(cle::paste(src, start), pasted(in, {in.size, [](auto) { return 0; }}, start)));

      const voxel larger{in.size[0] + size[0], in.size[1] + size[1], in.size[2] + size[2]};
      const voxel before{-(size[0] + 1) / 2, -(size[1] + 1) / 2, -(size[2] + 1) / 2};
      const auto padded = cle::pad(src, shape_of(larger), {.value = 120, .center = true});
      CHECK(same(padded, box(in, before, larger, 120)));
      CHECK(same(cle::unpad(padded, src.shape(), {.center = true}), in));

      const grid wrapped(in.size, [&](voxel at) {
        for (std::size_t k = 0; k < 3; ++k)
          at[k] = (at[k] - start[k] + (5 * in.size[k])) % in.size[k];
        return in(at);
      });
      CHECK(same(cle::circular_shift(src, start), wrapped));
    }
  });
}

TEST_CASE("rows are flipped, shifted, padded and sliced") {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  const auto src = row_of({1, 2, 3, 4, 5});
  CHECK(pulled(cle::flip(src)) == row{5, 4, 3, 2, 1});
  CHECK(pulled(cle::circular_shift(src, -most)) == row{3, 4, 5, 1, 2});
  CHECK(pulled(cle::crop(src, most, {2})) == row{5, 5});
  CHECK(pulled(cle::crop_border(src)) == row{2, 3, 4});
  CHECK(pulled(cle::pad(src, {7})) == row{1, 2, 3, 4, 5, 0, 0});
  CHECK(pulled(cle::pad(src.region({0}, {0}), {2}, {.value = 7})) == row{7, 7});
  CHECK(pulled(cle::unpad(src, {2})) == row{1, 2});
  CHECK(pulled(cle::range(src, {{0, 5, 2}})) == row{1, 3, 5});
  CHECK(pulled(cle::range(src, {{.step = -2}})) == row{5, 3, 1});
  CHECK(pulled(cle::range(src, {{-2, 99}})) == row{4, 5});
  CHECK(pulled(cle::range(src, {{3, 0, -1}})) == row{4, 3, 2});
  CHECK(pulled(cle::range(src, {{.step = most}})) == row{1});
  CHECK(cle::range(src, {{3, 1}}).empty());
  const std::int64_t odd = (std::int64_t{1} << 62) + 1;
  CHECK(pulled(cle::flip(row_of({odd, -odd}))) == std::vector{-odd, odd});
}

TEST_CASE("parameters act on the axis that they name") {
  const auto src = speckles(cle::shape{7, 45, 131});
  const grid in(src);
  CHECK(same(cle::flip(src, {false, true, false}),
             {in.size, [&](voxel at) { return in({at[0], 44 - at[1], at[2]}); }}));
  CHECK(same(cle::crop_border(src, {0, 1, 2}), box(in, {0, 1, 2}, {7, 43, 127})));
  CHECK(same(cle::crop(src, cle::position<3>{1, 2, 3}, {4, 5, 6}), box(in, {1, 2, 3}, {4, 5, 6})));
  CHECK(same(cle::sub_stack(src, 2, 4), box(in, {2, 0, 0}, {3, 45, 131})));
  CHECK(same(cle::reduce_stack(src, 3, {.offset = 1}),
             {{2, 45, 131}, [&](voxel at) { return in({1 + (3 * at[0]), at[1], at[2]}); }}));
  CHECK(same(cle::range(src, {{1, 5}, {}, {.step = -2}}),
             {{4, 45, 66}, [&](voxel at) { return in({1 + at[0], at[1], 130 - (2 * at[2])}); }}));
}

TEST_CASE("arrays of other ranks and types, and parts of the output, are joined") {
  const auto first = speckles(cle::shape{3, 5, 7});
  CHECK(
      same(cle::concatenate_along_z(first.slice(0, 0), first.region({1, 0, 0}, {2, 5, 7})), first));

  auto both = row_of({1, 2, 3, 4, 5});
  cle::concatenate_along_x(both.region({2}, {3}), both.region({0}, {2}), both);
  CHECK(pulled(both) == row{3, 4, 5, 1, 2});

  CHECK(pulled(cle::concatenate(row_of<std::uint8_t>({1, 2}), row_of({-0.5F, 300.F}), 0)) ==
        std::vector{1.F, 2.F, -0.5F, 300.F});
}

TEST_CASE("values are read at positions") {
  const auto src = speckles(cle::shape{3, 5, 7});
  const grid in(src);
  const auto list = row_of({2.F, 1.F, 6.F, 0.9F, 4.F, 3.5F, -1.F, 1e20F, NAN});
  CHECK(same(cle::read_values_from_positions(src, list.reshape(cle::shape{3, 3})),
             {{1, 1, 3}, [&](voxel at) {
                return in(at[2] == 0 ? voxel{2, 1, 6} : voxel{0, 4, at[2] == 1 ? 3 : 0});
              }}));
  REQUIRE_FAILS(cle::read_values_from_positions(src, list.reshape(cle::shape{1, 9})),
                cle::shape_error, "read_values_from_positions: list has shape (1, 9)");
}

TEST_CASE("an output may be the input, a box, an image or of another type") {
  auto square = speckles(cle::shape{37, 37});
  const grid expected = transposed(square, 1, 2);
  auto canvas = junk<float>(cle::shape{40, 43});
  const grid framed = pasted(expected, canvas, {0, 1, 2});
  cle::transpose_xy(square, canvas.region({1, 2}, {37, 37}));
  CHECK(same(canvas, framed));
  if (cle::default_device().info().supports_images) {
    auto image = cle::create_like<cle::memory_type::image>(square);
    cle::transpose_xy(square, image);
    CHECK(same(cle::transpose_xy(image), square));
  }
  cle::transpose_xy(square, square);
  CHECK(same(square, expected));

  auto bytes = junk<std::uint8_t>(cle::shape{3});
  cle::flip(row_of({300.F, 2.9F, -1.F}), bytes);
  CHECK(pulled(bytes) == std::vector<std::uint8_t>{0, 2, 255});
  auto reals = junk<float>(cle::shape{4});
  cle::pad(bytes, reals, {4}, {.value = -0.5});
  CHECK(pulled(reals) == std::vector<float>{0, 2, 255, -0.5F});
}

TEST_CASE("a reduced stack has only planes that exist") {
  const auto planes = row_of({0, 1, 2, 3, 4, 5}).reshape(cle::shape{6, 1, 1});
  CHECK(pulled(cle::reduce_stack(planes, 2, {.offset = 3})) == row{3, 5});
}

TEST_CASE("a count, index or offset may be any whole number, and no other") {
  const auto src = row_of({1, 2, 3, 4});
  CHECK(pulled(cle::circular_shift(src, 2.0)) == row{3, 4, 1, 2});
  CHECK(pulled(cle::crop(src, std::size_t{1} - 2, {3})) == row{1, 1, 2});
  auto stack = speckles(cle::shape{3, 5, 7});
  CHECK(cle::sub_stack(stack, 1.0F, 2L).extent(0) == 2);
  REQUIRE_FAILS(cle::circular_shift(src, 1.7), cle::argument_error, "circular_shift: 1.7 is given");
  REQUIRE_FAILS(cle::crop(stack, {0, -0.5, 1}, {1, 1, 1}), cle::argument_error, "crop: -0.5");
  REQUIRE_FAILS(cle::paste(stack, std::array{0.0, 1.0, 2.5}), cle::argument_error, "paste: 2.5");
  REQUIRE_FAILS(cle::copy_slice(stack, 1.5), cle::argument_error, "copy_slice: 1.5");
  REQUIRE_FAILS(cle::range(src, {{0, 2.5}}), cle::argument_error, "range: 2.5");
  REQUIRE_FAILS(stack.slice(0, 1.5), cle::argument_error, "slice: 1.5");
  REQUIRE_FAILS(cle::histogram(stack, 2.5), cle::argument_error, "histogram: 2.5");
  REQUIRE_FAILS(cle::reduce_stack(stack, NAN), cle::argument_error, "whole number");
  REQUIRE_FAILS(cle::circular_shift(src, 0x1p63), cle::argument_error, "whole number");
  REQUIRE_FAILS(cle::whole<int>(std::int64_t{1} << 32).value("f"), cle::argument_error, "f: ");
  REQUIRE_FAILS(cle::whole<std::size_t>(-1).value("f"), cle::argument_error, "f: -1");
}

TEST_CASE("layout operations refuse what has no result") {
  const auto src = speckles(cle::shape{3, 5, 7});
  auto other = speckles(cle::shape{3, 5, 8});
  REQUIRE_FAILS(cle::flip(src, other), cle::shape_error, "flip: dst has shape (3, 5, 8)");
  REQUIRE_FAILS(cle::crop_border(src, 2), cle::shape_error, "border_size is 2 on axis 0");
  REQUIRE_FAILS(cle::crop_border(src, -1), cle::shape_error, "border_size is -1");
  REQUIRE_FAILS(cle::pad(src, {3, 4, 7}), cle::shape_error, "pad: size (3, 4, 7)");
  REQUIRE_FAILS(cle::unpad(src, {3, 6, 7}), cle::shape_error, "unpad: size (3, 6, 7)");
  REQUIRE_FAILS(cle::range(src, {{.step = 0}}), cle::argument_error, "range: step is 0");
  REQUIRE_FAILS(cle::sub_stack(src, 1, 3), cle::shape_error, "end_z is 3");
  REQUIRE_FAILS(cle::sub_stack(src, 2, 1), cle::shape_error, "before start_z");
  REQUIRE_FAILS(cle::reduce_stack(src, 0), cle::argument_error, "reduction_factor is 0");
  REQUIRE_FAILS(cle::copy_slice(src, -1), cle::shape_error, "copy_slice: slice_index is -1");
  REQUIRE_FAILS(cle::copy_slice(src.slice(0, 0), other, 0), cle::shape_error, "src has shape");
  REQUIRE_FAILS(cle::concatenate(src, other, 0), cle::shape_error, "differ only on axis 0");
  REQUIRE_FAILS(cle::concatenate(src, src, 3), cle::argument_error, "axis is 3");
  REQUIRE_FAILS(cle::crop(src.region({}, {0, 5, 7}), 0, {1, 1, 1}), cle::shape_error, "no pixel");
}
