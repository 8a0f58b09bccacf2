#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include <clespan/ops/projection.hpp>

#include "neighborhood.hpp"
#include "row.hpp"

namespace cases {
namespace {

/// From one below the stack to one above it.
constexpr input<float, 2> heights{[](const scene& s) {
  return each_pixel(noise({1, s.extents[1], s.extents[2]}, s.seed),
                    [&](double v) { return (v * static_cast<double>(s.extents[0] + 2)) - 1; });
}};

image projected(const image& a, std::size_t axis, double (*reduce)(const numbers&)) {
  const image lines = transposed(a, {axis == 0 ? 1U : 0U, axis == 2 ? 1U : 2U, axis});
  return generate({1, lines.extents[0], lines.extents[1]}, [&](const point& p) {
    const auto first =
        lines.pixels.begin() + (((p[1] * lines.extents[1]) + p[2]) * lines.extents[2]);
    return reduce({first, first + lines.extents[2]});
  });
}

double product(const numbers& line) {
  return std::accumulate(line.begin(), line.end(), 1.0, std::multiplies<>());
}

double deviation(const numbers& line) { return std::sqrt(variance(line)); }

double sample_deviation(const numbers& line) {
  const auto count = static_cast<double>(line.size());
  return std::sqrt(variance(line) * count / (count - 1));
}

double place_of_least(const numbers& line) {
  return static_cast<double>(std::ranges::min_element(line) - line.begin());
}

double place_of_greatest(const numbers& line) {
  return static_cast<double>(std::ranges::max_element(line) - line.begin());
}

image picked(const image& a, const image& z) {
  return generate(z.extents, [&](const point& p) {
    return a.nearest({static_cast<std::ptrdiff_t>(z[p]), p[1], p[2]});
  });
}

image sharpest(const image& a, const image& score) {
  return picked(a, projected(gaussian(score, {0, 1, 1}), 0, place_of_greatest));
}

image sobel_in_planes(const image& a) {
  const image across({1, 3, 3}, numbers{-1, 0, 1, -2, 0, 2, -1, 0, 1});
  return each_pixel(correlated(a, across), correlated(a, transposed(across, {0, 2, 1})),
                    [](double x, double y) { return std::hypot(x, y); });
}

#define PROJECTS(name, axis, reduce) PROJECTS_OF(intensity, name, axis, reduce)
#define PROJECTS_OF(kind, name, axis, reduce) \
  ROW(#name, (kind), cle::name(a, dst...))    \
      .REFERENCE(projected(a, axis, reduce))  \
      .whole_image()                          \
      .sees_every_axis()                      \
      .python("cle." #name "(a)", 1e-5)
// `more` is what else the three rows have in common.
#define ALONG_EACH_AXIS(statistic, reduce, more)      \
  PROJECTS(statistic##_z_projection, 0, reduce).more; \
  PROJECTS(statistic##_y_projection, 1, reduce).more; \
  PROJECTS(statistic##_x_projection, 2, reduce).more
#define LOCATES(name, axis, reduce) \
  PROJECTS(name, axis, reduce)      \
      .returns<std::uint32_t>()     \
      .holds(flat_gives_zero | ignores_offset | ignores_scale)

constexpr unsigned like_a_pixel = keeps_flat | follows_offset | follows_scale;

FAMILY(projection) {
  ALONG_EACH_AXIS(minimum, least, selects().holds(like_a_pixel));
  ALONG_EACH_AXIS(maximum, greatest, selects().holds(like_a_pixel));
  ALONG_EACH_AXIS(sum, sum, tolerance(2e-7).holds(follows_scale));
  PROJECTS_OF(positive.within(1, 2.2), product_z_projection, 0, product).tolerance(2e-7);
  PROJECTS_OF(positive.within(1, 2.2), product_y_projection, 1, product).tolerance(2e-7);
  PROJECTS_OF(positive.within(1, 2.2), product_x_projection, 2, product).tolerance(2e-7);
  ALONG_EACH_AXIS(mean, mean, tolerance(2e-7).holds(like_a_pixel));
  ALONG_EACH_AXIS(variance, variance, tolerance(2e-7).holds(flat_gives_zero | ignores_offset));
  ALONG_EACH_AXIS(std, deviation,
                  tolerance(5e-7).holds(flat_gives_zero | ignores_offset | follows_scale));
  ROW("std_y_projection:ddof", (intensity), cle::std_y_projection(a, dst..., {.ddof = 1}))
      .REFERENCE(projected(a, 1, sample_deviation))
      .tolerance(5e-7)
      .whole_image()
      .sees_every_axis()
      .python("cle.std_y_projection(a, ddof=1)", 1e-5);
  LOCATES(z_position_of_minimum_z_projection, 0, place_of_least);
  LOCATES(y_position_of_minimum_y_projection, 1, place_of_least);
  LOCATES(x_position_of_minimum_x_projection, 2, place_of_least);
  LOCATES(z_position_of_maximum_z_projection, 0, place_of_greatest);
  LOCATES(y_position_of_maximum_y_projection, 1, place_of_greatest);
  LOCATES(x_position_of_maximum_x_projection, 2, place_of_greatest);

  ROW_3D("z_position_projection", (intensity, heights), cle::z_position_projection(a, b, dst...))
      .REFERENCE(picked(a, b))
      .selects()
      .fits_no_tile()
      .holds(like_a_pixel)
      .python("cle.z_position_projection(a, b)");
  ROW_3D("extended_depth_of_focus_sobel_projection", (intensity),
         cle::extended_depth_of_focus_sobel_projection(a, dst..., 1))
      .REFERENCE(sharpest(a, sobel_in_planes(a)))
      .selects()
      .whole_image()
      .holds(like_a_pixel)
      .python("cle.extended_depth_of_focus_sobel_projection(a, sigma=1)");
  ROW_3D("extended_depth_of_focus_variance_projection", (intensity),
         cle::extended_depth_of_focus_variance_projection(a, dst..., {3, 2}, 1))
      .REFERENCE(sharpest(a, filtered(a, ball(a, {0, 3, 2}), variance)))
      .selects()
      .whole_image()
      .holds(like_a_pixel)
      .python(
          "cle.extended_depth_of_focus_variance_projection(a, radius_x=2, radius_y=3, sigma=1)");
}

}  // namespace
}  // namespace cases
