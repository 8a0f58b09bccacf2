#include <algorithm>
#include <cmath>
#include <functional>

#include <clespan/ops/reduce.hpp>

#include "row.hpp"

namespace cases {
namespace {

numbers place_of(const image& a, double value) {
  const point p =
      a.point_at(static_cast<std::size_t>(std::ranges::find(a.pixels, value) - a.pixels.begin()));
  const numbers place(p.begin(), p.end());
  return {place.begin() + (a.extents[0] == 1 ? 1 : 0), place.end()};
}

numbers balance_point(const image& a) {
  numbers centre;
  for (std::size_t axis = a.extents[0] == 1 ? 1 : 0; axis < 3; ++axis) {
    const image moments =
        generate(a.extents, [&](const point& p) { return a[p] * static_cast<double>(p[axis]); });
    centre.push_back(sum(moments.pixels) / sum(a.pixels));
  }
  return centre;
}

double quantile(numbers values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[below + 1], place - std::floor(place));
}

numbers nearest_centres(const image& a, std::size_t bins, double low, double high) {
  numbers counts(bins);
  const auto last = static_cast<double>(bins - 1);
  for (const double value : a.pixels) {
    const double place = std::clamp((value - low) * last / (high - low), 0.0, last);
    ++counts[static_cast<std::size_t>(std::round(place))];
  }
  return counts;
}

double total(const image& a, const image& b, double (*pixel)(double, double)) {
  return sum(each_pixel(a, b, pixel).pixels);
}

double in_both(double a, double b) { return a != 0 && b != 0 ? 1 : 0; }
double in_either(double a, double b) { return a != 0 || b != 0 ? 1 : 0; }
double squared_error(double a, double b) { return (a - b) * (a - b); }
double if_inside(double value, double inside) { return inside != 0 ? value : infinity; }

image running(image a, std::size_t axis, const std::function<double(double, double)>& next) {
  point step{};
  step.at(axis) = 1;
  for (const point& p : a.points()) {
    if (p.at(axis) > 0) a[p] = next(a[minus(p, step)], a[p]);
  }
  return a;
}

double lesser(double a, double b) { return std::min(a, b); }
double greater(double a, double b) { return std::max(a, b); }

/// Ones, but for about 20 twos and threes.
constexpr input<any> factors{[](const scene& s) {
  const image draws = noise(s.extents, s.seed);
  const double share = 10 / static_cast<double>(draws.size());
  return each_pixel(draws, [&](double v) { return v < share ? 3 : v < 2 * share ? 2 : 1; });
}};

void add_running_rows() {
  ROW("product_of_all_pixels", (factors), cle::product_of_all_pixels(a))
      .REFERENCE(running(a.pixels, 2, std::multiplies<>()).pixels.back())
      .tolerance(1e-12)
      .whole_image()
      .holds(commutes)
      .python("cle.product_of_all_pixels(a)", 1e-5);
  // pyclesperanto counts the axis from x.
  ROW("cumulative_sum", (intensity), cle::cumulative_sum(a, dst..., -1))
      .REFERENCE(running(a, 2, std::plus<>()))
      .tolerance(2e-7)
      .sees_every_axis()
      .holds(follows_scale)
      .python("cle.cumulative_sum(a, axis=0)", 1e-5);
  ROW("cumulative_product", (positive.within(1, 2.2)), cle::cumulative_product(a, dst..., -2))
      .REFERENCE(running(a, 1, std::multiplies<>()))
      .tolerance(2e-7)
      .sees_every_axis()
      .python("cle.cumulative_product(a, axis=1)", 1e-5);
  ROW_3D("cumulative_min", (intensity), cle::cumulative_min(a, dst..., 0))
      .REFERENCE(running(a, 0, lesser))
      .selects()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("cle.cumulative_min(a, axis=2)");
  ROW_3D("cumulative_max", (intensity), cle::cumulative_max(a, dst..., 2))
      .REFERENCE(running(a, 2, greater))
      .selects()
      .holds(keeps_flat | follows_offset | follows_scale)
      .python("cle.cumulative_max(a, axis=0)");
}

FAMILY(reduce) {
  add_running_rows();
  constexpr unsigned is_a_level = keeps_flat | follows_offset | follows_scale | commutes;
  ROW("minimum_of_all_pixels", (intensity), cle::minimum_of_all_pixels(a))
      .REFERENCE(least(a.pixels))
      .whole_image()
      .holds(is_a_level)
      .python("cle.minimum_of_all_pixels(a)");
  ROW("maximum_of_all_pixels", (intensity), cle::maximum_of_all_pixels(a))
      .REFERENCE(greatest(a.pixels))
      .whole_image()
      .holds(is_a_level)
      .python("cle.maximum_of_all_pixels(a)");
  ROW("minimum_of_masked_pixels", (intensity, mask), cle::minimum_of_masked_pixels(a, b))
      .REFERENCE(least(each_pixel(a, b, if_inside).pixels))
      .whole_image()
      .holds(is_a_level)
      .python("cle.minimum_of_masked_pixels(a, b)");
  ROW("minimum_position", (intensity), cle::minimum_position(a))
      .REFERENCE(place_of(a, least(a.pixels)))
      .gives_positions()
      .whole_image()
      .holds(ignores_scale)
      .python("cle.minimum_position(a)[: a.ndim][::-1]");
  ROW("maximum_position", (intensity), cle::maximum_position(a))
      .REFERENCE(place_of(a, greatest(a.pixels)))
      .gives_positions()
      .whole_image()
      .holds(ignores_scale)
      .python("cle.maximum_position(a)[: a.ndim][::-1]");

  ROW("sum_of_all_pixels", (intensity), cle::sum_of_all_pixels(a))
      .REFERENCE(sum(a.pixels))
      .tolerance(1e-9)
      .whole_image()
      .holds(follows_scale | commutes)
      .python("cle.sum_of_all_pixels(a)", 1e-4);
  ROW("mean_of_all_pixels", (intensity), cle::mean_of_all_pixels(a))
      .REFERENCE(mean(a.pixels))
      .tolerance(1e-6)
      .whole_image()
      .holds(is_a_level)
      .python("cle.mean_of_all_pixels(a)", 1e-5);
  ROW("variance_of_all_pixels", (intensity), cle::variance_of_all_pixels(a))
      .REFERENCE(variance(a.pixels))
      .tolerance(1e-6)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | commutes)
      .python("cle.variance_of_all_pixels(a)", 1e-4);
  ROW("standard_deviation_of_all_pixels", (intensity), cle::standard_deviation_of_all_pixels(a))
      .REFERENCE(std::sqrt(variance(a.pixels)))
      .tolerance(1e-6)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | follows_scale | commutes)
      .python("cle.standard_deviation_of_all_pixels(a)", 1e-4);
  ROW("center_of_mass", (positive), cle::center_of_mass(a))
      .REFERENCE(balance_point(a))
      .tolerance(1e-6)
      .gives_positions()
      .whole_image()
      .holds(ignores_scale)
      .python("cle.center_of_mass(a)[: a.ndim][::-1]", 1e-4);

  ROW("percentile", (intensity), cle::percentile(a, 73))
      .REFERENCE(quantile(a.pixels, 0.73))
      .tolerance(1e-6)
      .whole_image()
      .holds(is_a_level)
      .python("np.percentile(a, 73)", 1e-6)
      .differs("Exact percentile")
      .timed_against("cle.percentile(a, percentile=73)");
  ROW("histogram", (intensity.as<std::uint16_t>()), cle::histogram(a, dst..., 256))
      .REFERENCE(nearest_centres(a, 256, least(a.pixels), greatest(a.pixels)))
      .returns<std::uint64_t>()
      .whole_image()
      .holds(ignores_offset | ignores_scale | commutes)
      .python("cle.histogram(a)");
  ROW("histogram:bounds", (intensity), cle::histogram(a, dst..., 30, {20, 78}))
      .REFERENCE(nearest_centres(a, 30, 20, 78))
      .whole_image()
      .python("np.histogram(np.clip(a, 20, 78), 30, (19, 79))[0]")
      .differs("Pixels above a histogram's maximum");

  ROW("array_equal", (intensity, intensity), cle::array_equal(a, b))
      .REFERENCE(a.pixels == b.pixels ? 1.0 : 0.0)
      .whole_image()
      .python("cle.array_equal(a, b)");
  ROW("array_equal:same", (intensity), cle::array_equal(a, a))
      .REFERENCE(1.0)
      .whole_image()
      .python("cle.array_equal(a, a)");
  ROW("mean_squared_error", (intensity, intensity), cle::mean_squared_error(a, b))
      .REFERENCE(mean(each_pixel(a, b, squared_error).pixels))
      .tolerance(1e-6)
      .whole_image()
      .holds(ignores_offset | commutes)
      .python("cle.mean_squared_error(a, b)", 1e-4);
  ROW("jaccard_index", (mask, mask), cle::jaccard_index(a, b))
      .REFERENCE(total(a, b, in_both) / total(a, b, in_either))
      .whole_image()
      .holds(commutes)
      .python("cle.jaccard_index(a, b)", 1e-5);
}

}  // namespace
}  // namespace cases
