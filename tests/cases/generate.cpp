#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <clespan/ops/generate.hpp>

#include "row.hpp"

namespace cases {
namespace {

/// `points`, with a value from 1 to 7 after each.
constexpr input<float, 2> valued_points{[](const scene& s) {
  const image list = points.make(s);
  return generate(plus(list.extents, {0, 0, 1}), [&](const point& p) {
    return list.contains(p) ? list[p] : static_cast<double>(1 + (p[1] % 7));
  });
}};

/// Whole cells along x, since pyclesperanto drops a seed that clespan keeps inside the array.
constexpr input<std::uint32_t> canvas{[](const scene& s) {
  return image(s.is_benchmark ? s.extents : point{s.rank == 3 ? 11 : 1, 18, 24}, 0.0);
}};

point position_in_row(const image& list, std::ptrdiff_t row) {
  const std::ptrdiff_t rank = list.extents[2] - 1;
  point at{};
  for (std::ptrdiff_t axis = 0; axis < rank; ++axis) {
    at[static_cast<std::size_t>(axis + 3 - rank)] = std::lround(list[{0, row, axis}]);
  }
  return at;
}

image written(const image& list, image pixels) {
  for (std::ptrdiff_t row = 0; row < list.extents[1]; ++row) {
    pixels[position_in_row(list, row)] = list[{0, row, list.extents[2] - 1}];
  }
  return pixels;
}

image written(const image& list) {
  point extents{};
  for (std::ptrdiff_t row = 0; row < list.extents[1]; ++row) {
    const point at = position_in_row(list, row);
    for (std::size_t axis = 0; axis < 3; ++axis)
      extents[axis] = std::max(extents[axis], at[axis] + 1);
  }
  return written(list, {extents, 0.0});
}

bool on_border(const image& a, const point& p) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (a.extents[axis] > 1 && (p[axis] == 0 || p[axis] == a.extents[axis] - 1)) return true;
  }
  return false;
}

/// Octagons, grown in steps of a box and a cross from seeds that are (4, 5, 6) apart.
image tissue(const point& extents) {
  std::vector<point> seeds =
      image({(extents[0] + 3) / 4, (extents[1] + 4) / 5, extents[2] / 6}, 0.0).points();
  for (point& p : seeds) {
    p = {4 * p[0], 5 * p[1], (6 * p[2]) + (3 * (p[1] % 2))};
  }
  return generate(extents, [&](const point& p) {
    for (std::ptrdiff_t steps = 0;; ++steps) {
      for (std::size_t id = seeds.size(); id > 0; --id) {
        std::ptrdiff_t beyond_box = 0;
        for (const std::ptrdiff_t apart : minus(p, seeds[id - 1])) {
          beyond_box += std::max<std::ptrdiff_t>(std::abs(apart) - ((steps + 1) / 2), 0);
        }
        if (beyond_box <= steps / 2) return static_cast<double>(id);
      }
    }
  });
}

// The formula gives the pixel at `p`. The arguments are the same in both libraries.
#define FILLS(name, formula, ...)                                                                  \
  ROW(#name, (intensity), (cle::name(a __VA_OPT__(, ) __VA_ARGS__), a))                            \
      .REFERENCE(                                                                                  \
          generate(a.extents,                                                                      \
                   [&]([[maybe_unused]] const point& p) { return static_cast<double>(formula); })) \
      .truncates()                                                                                 \
      .python("changed(cle." #name ", a, " #__VA_ARGS__ ")")
#define FILLS_BY_POSITION(...) FILLS(__VA_ARGS__).whole_image().sees_every_axis()

FAMILY(generate) {
  FILLS(set, 3.75, 3.75);
  FILLS(set_image_borders, on_border(a, p) ? 3.75 : a[p], 3.75).whole_image().holds(commutes);
  FILLS_BY_POSITION(set_column, p[2] == 2 ? 3.75 : a[p], 2, 3.75);
  FILLS_BY_POSITION(set_row, p[1] == 2 ? 3.75 : a[p], 2, 3.75);
  FILLS_BY_POSITION(set_plane, p[0] == 0 ? 3.75 : a[p], 0, 3.75);
  FILLS_BY_POSITION(set_ramp_x, p[2]);
  FILLS_BY_POSITION(set_ramp_y, p[1]);
  FILLS_BY_POSITION(set_ramp_z, p[0]);
  FILLS_BY_POSITION(set_where_x_equals_y, p[2] == p[1] ? 3.75 : a[p], 3.75);
  FILLS_BY_POSITION(set_where_x_greater_than_y, p[2] > p[1] ? 3.75 : a[p], 3.75);
  FILLS_BY_POSITION(set_where_x_smaller_than_y, p[2] < p[1] ? 3.75 : a[p], 3.75);

  // Without an output, since a narrow one is refused.
  ROW("set_nonzero_pixels_to_pixelindex", (mask), cle::set_nonzero_pixels_to_pixelindex(a, 3))
      .REFERENCE(generate(
          a.extents, [&](const point& p) { return a[p] * static_cast<double>(a.index_of(p) + 3); }))
      .returns<std::uint32_t>()
      .whole_image()
      .python("cle.set_nonzero_pixels_to_pixelindex(a, offset=3)");
  ROW_3D("write_values_to_positions", (valued_points), cle::write_values_to_positions<3>(a))
      .REFERENCE(written(a))
      .selects()
      .python("cle.write_values_to_positions(point_columns(a, 1))");
  ROW("write_values_to_positions:into", (valued_points, intensity),
      (cle::write_values_to_positions(a, b), b))
      .REFERENCE(written(a, b))
      .sees_every_axis()
      .python("cle.write_values_to_positions(point_columns(a, 1), cle.push(b))");
  ROW("artificial_tissue", (canvas), (cle::artificial_tissue(a, zyx(4, 5, 6), 0), a))
      .REFERENCE(tissue(a.extents))
      .sees_every_axis()
      .python("cle.artificial_tissue(*a.shape[::-1], 6, 5, 4, 0, 0, 0)");
}

}  // namespace
}  // namespace cases
