#include <algorithm>
#include <cmath>

#include <clespan/ops/layout.hpp>

#include "row.hpp"

namespace cases {
namespace {

/// One plane of the scene, across `Axis`.
template <std::size_t Axis>
constexpr input<any, 2> plane_across{
    [](const scene& s) {
      return noise({1, s.extents[Axis == 0 ? 1 : 0], s.extents[Axis == 2 ? 1 : 2]}, s.seed);
    },
    role::intensity, -40, 100};

template <class Array, class Amounts>
auto grown(const Array& a, const Amounts& by) {
  auto size = a.shape();
  for (std::size_t axis = 0; axis < by.size(); ++axis)
    size[axis] += static_cast<std::size_t>(by[axis]);
  return size;
}

/// Without the z of a plane.
point own(const image& a, point p) { return a.extents[0] == 1 ? point{0, p[1], p[2]} : p; }

/// The box at `start` whose extents are those of `a` plus `more`, with the edge repeated.
image cropped(const image& a, const point& start, const point& more) {
  return generate(plus(a.extents, own(a, more)),
                  [&](const point& p) { return a.nearest(plus(p, own(a, start))); });
}

image pasted(const image& a, const image& canvas, const point& start) {
  return generate(canvas.extents, [&](const point& p) {
    return a.contains(minus(p, start)) ? a[minus(p, start)] : canvas[p];
  });
}

image joined(const image& a, const image& b, std::size_t axis) {
  point start{};
  start[axis] = a.extents[axis];
  return pasted(b, pasted(a, {plus(b.extents, start), nan}, {}), start);
}

image shifted(const image& a, const point& by) {
  return generate(a.extents, [&](point p) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      p[axis] = (p[axis] - by[axis] + (5 * a.extents[axis])) % a.extents[axis];
    }
    return a[p];
  });
}

/// `count` pixels along each axis, `step` apart.
image sampled(const image& a, const point& start, const point& step, const point& count) {
  return generate(count, [&](const point& p) {
    return a[plus(start, {p[0] * step[0], p[1] * step[1], p[2] * step[2]})];
  });
}

point within_plane(const point& p, std::size_t axis) {
  return {0, p[axis == 0 ? 1 : 0], p[axis == 2 ? 1 : 2]};
}

image plane_of(const image& a, std::size_t axis, std::ptrdiff_t index) {
  image plane(plus(within_plane(a.extents, axis), {1, 0, 0}), nan);
  for (const point& p : a.points()) {
    if (p[axis] == index) plane[within_plane(p, axis)] = a[p];
  }
  return plane;
}

image with_plane(const image& a, const image& plane, std::size_t axis, std::ptrdiff_t index) {
  return generate(a.extents, [&](const point& p) {
    return p[axis] == index ? plane[within_plane(p, axis)] : a[p];
  });
}

numbers values_at(const image& a, const image& list) {
  numbers found;
  for (std::ptrdiff_t row = 0; row < list.extents[1]; ++row) {
    point at{};
    for (std::ptrdiff_t axis = 0; axis < list.extents[2]; ++axis) {
      at[static_cast<std::size_t>(axis + 3 - list.extents[2])] = std::lround(list[{0, row, axis}]);
    }
    found.push_back(a[at]);
  }
  return found;
}

#define MOVES(...) ROW(__VA_ARGS__).selects().whole_image().sees_every_axis()
#define MOVES_3D(...) ROW_3D(__VA_ARGS__).selects().whole_image()
#define TRANSPOSES(name, ...)                     \
  MOVES(#name, (intensity), cle::name(a, dst...)) \
      .REFERENCE(transposed(a, __VA_ARGS__))      \
      .python("cle." #name "(a)")
#define JOINS(name, axis)                                       \
  MOVES(#name, (intensity, intensity), cle::name(a, b, dst...)) \
      .REFERENCE(joined(a, b, axis))                            \
      .python("cle." #name "(a, b)")
#define SLICES(name, axis)                                                                \
  MOVES_3D(#name, (intensity), cle::name(a, dst..., 3))                                   \
      .REFERENCE(plane_of(a, axis, 3))                                                    \
      .fits_no_tile()                                                                     \
      .python("cle." #name "(a, cle.create(np.delete(a.shape, " #axis ").tolist()), 3)"); \
  MOVES_3D(#name ":insert", (intensity, plane_across<axis>), (cle::name(b, a, 3), a))     \
      .REFERENCE(with_plane(a, b, axis, 3))                                               \
      .fits_no_tile()                                                                     \
      .python("cle." #name "(b, cle.push(a), 3)")

void add_boxes() {
  MOVES("crop", (intensity), cle::crop(a, dst..., zyx(1, 2, 3), grown(a, zyx(-4, 1, -4))))
      .REFERENCE(cropped(a, {1, 2, 3}, {-4, 1, -4}))
      .python("cle.crop(a, None, 3, 2, 1, a.shape[2] - 4, a.shape[1] + 1, a.shape[0] - 4)");
  MOVES("crop_border", (intensity), cle::crop_border(a, dst..., 2))
      .REFERENCE(cropped(a, {2, 2, 2}, {-4, -4, -4}))
      .fits_no_tile()
      .python("cle.crop_border(a, border_size=2)");
  MOVES("pad", (intensity),
        cle::pad(a, dst..., grown(a, zyx(1, 2, 5)), {.value = 7.75, .center = true}))
      .REFERENCE(pasted(a, {plus(a.extents, own(a, {1, 2, 5})), 7.75}, own(a, {1, 1, 3})))
      .python("cle.pad(a, **sized(a, 1, 2, 5), value=7.75, center=True)");
  MOVES("unpad", (intensity), cle::unpad(a, dst..., grown(a, zyx(-1, -2, -5)), {.center = true}))
      .REFERENCE(cropped(a, {1, 1, 3}, {-1, -2, -5}))
      .fits_no_tile()
      .python("cle.unpad(a, **sized(a, -1, -2, -5), center=True)");
  MOVES_3D("range", (intensity), cle::range(a, dst..., {{1, -1, 2}, {-2, 2, -1}, {.step = 3}}))
      .REFERENCE(sampled(a, {1, a.extents[1] - 2, 0}, {2, -1, 3},
                         {(a.extents[0] - 1) / 2, a.extents[1] - 4, (a.extents[2] + 2) / 3}))
      .python(
          "cle.range(a, **xyz('start', 1, a.shape[1] - 2, 0), "
          "**xyz('stop', a.shape[0] - 1, 2, a.shape[2]), **xyz('step', 2, -1, 3))");
  MOVES_3D("sub_stack", (intensity),
           cle::sub_stack(a, dst..., 2, static_cast<std::int64_t>(a.extent(0)) - 2))
      .REFERENCE(cropped(a, {2, 0, 0}, {-3, 0, 0}))
      .fits_no_tile()
      .python("cle.sub_stack(a, start_z=2, end_z=a.shape[0] - 2)");
  MOVES_3D("reduce_stack", (intensity), cle::reduce_stack(a, dst..., 2, {.offset = 1}))
      .REFERENCE(sampled(a, {1, 0, 0}, {2, 1, 1}, {a.extents[0] / 2, a.extents[1], a.extents[2]}))
      .python("cle.reduce_stack(a, reduction_factor=2, offset=1)");
  MOVES("paste", (intensity, intensity), (cle::paste(b, a, zyx(2, -3, 4)), a))
      .REFERENCE(pasted(b, a, own(a, {2, -3, 4})))
      .python("cle.paste(b, cle.push(a), **xyz('destination', 2, -3, 4))");
  MOVES("paste:into_zeros", (intensity), cle::paste(a, zyx(2, -3, 4)))
      .REFERENCE(pasted(a, {a.extents, 0.0}, own(a, {2, -3, 4})))
      .python("cle.paste(a, cle.push(0 * a), **xyz('destination', 2, -3, 4))");
}

FAMILY(layout) {
  ROW("copy", (intensity), cle::copy(a, dst...)).EACH_PIXEL(a).selects().python("cle.copy(a)");
  ROW("copy:converting", (intensity.within(-40, 300).as<float>()), cle::copy<std::uint8_t>(a))
      .EACH_PIXEL(a)
      .truncates()
      .python("cle.copy(a, cle.create(a.shape, dtype=np.uint8))");
  MOVES("flip", (intensity), cle::flip(a, dst..., zyx(true, false, true)))
      .REFERENCE(flipped(a, {true, false, true}))
      .holds(commutes)
      .python("cle.flip(a, **xyz('flip', True, False, True))");
  MOVES("circular_shift", (intensity), cle::circular_shift(a, dst..., zyx(1, -2, 3)))
      .REFERENCE(shifted(a, {1, -2, 3}))
      .holds(commutes_with_transposes)
      .python("cle.circular_shift(a, **xyz('shift', 1, -2, 3))");
  TRANSPOSES(transpose_xy, {0, 2, 1});
  TRANSPOSES(transpose_xz, {2, 1, 0});
  TRANSPOSES(transpose_yz, {1, 0, 2});
  JOINS(concatenate_along_x, 2);
  JOINS(concatenate_along_y, 1);
  JOINS(concatenate_along_z, 0);
  MOVES("concatenate", (intensity, intensity), cle::concatenate(a, b, dst..., zyx.rank - 1))
      .REFERENCE(joined(a, b, 2))
      .python("cle.concatenate(a, b, axis=0)");
  SLICES(copy_slice, 0);
  SLICES(copy_horizontal_slice, 1);
  SLICES(copy_vertical_slice, 2);
  ROW("read_values_from_positions", (intensity, points),
      cle::read_values_from_positions(a, b, dst...))
      .REFERENCE(values_at(a, b))
      .selects()
      .whole_image()
      .holds(commutes_with_transposes)
      .python("cle.read_values_from_positions(a, point_columns(b))");
  add_boxes();
}

}  // namespace
}  // namespace cases
