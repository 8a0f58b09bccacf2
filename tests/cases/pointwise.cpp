#include <algorithm>
#include <cmath>
#include <numbers>

#include <clespan/ops/pointwise.hpp>

#include "row.hpp"

namespace cases {
namespace {

/// Halves from -2 to 3, so that there are ties and zeros, and in a real type some NaN.
constexpr input<any> coarse{[](const scene& s) {
  return each_pixel(noise(s.extents, s.seed),
                    [](double v) { return v < 0.04 ? nan : (std::floor(11 * v) / 2) - 2; });
}};
constexpr input<float> undefined{[](const scene& s) {
  return each_pixel(coarse.make(s), [](double v) { return std::abs(v) == 1 ? v * infinity : v; });
}};
constexpr auto modest = intensity.within(-3, 4);
constexpr auto unit = intensity.within(-1, 1).as<float>();

/// As NumPy's.
double percentile(numbers all, double percent) {
  std::ranges::sort(all);
  const double place = percent / 100 * static_cast<double>(all.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(all[below], all[std::min(below + 1, all.size() - 1)], place - std::floor(place));
}

image normalized(const image& a, double low_percent, double high_percent) {
  const double low = percentile(a.pixels, low_percent);
  const double high = percentile(a.pixels, high_percent);
  return each_pixel(a, [&](double v) { return std::clamp((v - low) / (high - low), 0.0, 1.0); });
}

// `peer` is pyclesperanto's name.
#define FUNCTION_AS(name, peer, kind, formula) \
  ROW(#name, (kind), cle::name(a, dst...))     \
      .EACH_PIXEL(formula)                     \
      .tolerance(2e-6)                         \
      .returns<float>()                        \
      .python("cle." #peer "(a)", 1e-5)
#define FUNCTION(name, kind, formula) FUNCTION_AS(name, name, kind, formula)
// Of floats, since integers stay as they are.
#define ROUNDING(name, peer, formula)                    \
  ROW(#name, (coarse.as<float>()), cle::name(a, dst...)) \
      .EACH_PIXEL(formula)                               \
      .python("cle." #peer "(a)")

void add_functions() {
  FUNCTION(absolute, intensity, std::abs(a)).holds(follows_scale);
  FUNCTION(invert, intensity, -a).holds(follows_scale);
  FUNCTION(square, intensity, std::pow(a, 2));
  FUNCTION(reciprocal, coarse, 1 / a);
  FUNCTION(square_root, intensity, std::sqrt(a));
  FUNCTION(cubic_root, intensity, std::cbrt(a));
  FUNCTION(exponential, modest, std::exp(a));
  FUNCTION(exponential2, modest, std::exp2(a));
  FUNCTION(exponential10, modest, std::pow(10, a));
  FUNCTION(logarithm, intensity, std::log(a));
  FUNCTION(logarithm2, intensity, std::log2(a));
  FUNCTION(logarithm10, intensity, std::log10(a));
  FUNCTION_AS(sqrt, square_root, intensity, std::sqrt(a));
  FUNCTION_AS(cbrt, cubic_root, intensity, std::cbrt(a));
  FUNCTION_AS(exp, exponential, modest, std::exp(a));
  FUNCTION_AS(exp2, exponential2, modest, std::exp2(a));
  FUNCTION_AS(log, logarithm, intensity, std::log(a));
  FUNCTION_AS(log2, logarithm2, intensity, std::log2(a));
  FUNCTION_AS(log10, logarithm10, intensity, std::log10(a));
  FUNCTION(sin, modest, std::sin(a));
  FUNCTION(cos, modest, std::cos(a));
  FUNCTION(tan, coarse, std::tan(a));
  FUNCTION(asin, unit, std::asin(a));
  FUNCTION(acos, unit, std::acos(a));
  FUNCTION(atan, modest, std::atan(a));
  FUNCTION(sinh, modest, std::sinh(a));
  FUNCTION(cosh, modest, std::cosh(a));
  FUNCTION(tanh, modest, std::tanh(a));
  FUNCTION(degrees_to_radians, intensity, std::numbers::pi / 180 * a).holds(follows_scale);
  FUNCTION(radians_to_degrees, intensity, 180 / std::numbers::pi * a).holds(follows_scale);
  ROUNDING(floor, floor, std::floor(a));
  ROUNDING(ceil, ceil, std::ceil(a));
  ROUNDING(truncate, truncate, std::trunc(a));
  ROUNDING(trunc, truncate, std::trunc(a));
  ROUNDING(round, round, std::round(a));
  ROW("sign", (coarse), cle::sign(a, dst...))
      .EACH_PIXEL(a > 0   ? 1
                  : a < 0 ? -1
                          : a)
      .returns<any>()
      .python("cle.sign(a)");
}

#define OF_TWO(name, first, second, formula)           \
  ROW(#name, (first, second), cle::name(a, b, dst...)) \
      .EACH_PIXEL(formula)                             \
      .python("cle." #name "(a, b)", 1e-5)
#define WITH_SCALAR(name, kind, scalar, formula)   \
  ROW(#name, (kind), cle::name(a, dst..., scalar)) \
      .EACH_PIXEL(formula)                         \
      .python("cle." #name "(a, scalar=" #scalar ")", 1e-5)

void add_arithmetic() {
  OF_TWO(add_images, intensity, intensity, a + b)
      .returns<float>()
      .holds(follows_scale | commutes)
      .stays_within(0);
  OF_TWO(subtract_images, intensity, intensity, a - b)
      .returns<float>()
      .holds(flat_gives_zero | ignores_offset | follows_scale);
  OF_TWO(multiply_images, intensity, intensity, (a * b)).returns<float>();
  OF_TWO(divide_images, intensity, positive, a / b).tolerance(1e-6).holds(ignores_scale);
  OF_TWO(modulo_images, intensity, positive, std::fmod(a, b)).holds(follows_scale);
  OF_TWO(power_images, coarse, coarse, std::pow(a, b)).tolerance(2e-6);
  OF_TWO(absolute_difference, intensity, intensity, std::abs(a - b))
      .holds(flat_gives_zero | ignores_offset | follows_scale);
  OF_TWO(squared_difference, intensity, intensity, (a - b) * (a - b))
      .tolerance(1e-6)
      .holds(flat_gives_zero | ignores_offset);
  WITH_SCALAR(add_image_and_scalar, intensity, 2.5, a + 2.5).holds(follows_offset);
  WITH_SCALAR(subtract_image_from_scalar, intensity, 2.5, 2.5 - a);
  WITH_SCALAR(multiply_image_and_scalar, intensity, 2.5, a * 2.5).holds(follows_scale);
  WITH_SCALAR(divide_scalar_by_image, positive, 2.5, 2.5 / a).tolerance(1e-6);
  WITH_SCALAR(power, positive, 2.5, std::pow(a, 2.5)).tolerance(2e-6);
  ROW("add_images_weighted", (intensity, intensity),
      cle::add_images_weighted(a, b, dst..., 2, -0.5))
      .EACH_PIXEL((2 * a) - (0.5 * b))
      .holds(follows_scale)
      .python("cle.add_images_weighted(a, b, factor1=2, factor2=-0.5)");
  ROW("square_root:integers", (positive.as<std::uint16_t>()), cle::square_root(a, dst...))
      .EACH_PIXEL(std::sqrt(a))
      .tolerance(2e-6)
      .python("np.sqrt(a.astype(float))")
      .differs("Pointwise types");
  ROW("multiply_image_and_position", (intensity), cle::multiply_image_and_position(a, dst...))
      .REFERENCE(
          generate(a.extents, [&](const point& p) { return a[p] * static_cast<double>(p[2]); }))
      .whole_image()
      .sees_every_axis()
      .python("cle.multiply_image_and_position(a, dimension=0)");
  ROW_3D("multiply_image_and_position:z", (intensity),
         cle::multiply_image_and_position(a, dst..., 0))
      .REFERENCE(
          generate(a.extents, [&](const point& p) { return a[p] * static_cast<double>(p[0]); }))
      .whole_image()
      .python("cle.multiply_image_and_position(a, dimension=2)");
  ROW("gamma_correction", (positive), cle::gamma_correction(a, dst..., 0.6))
      .REFERENCE(each_pixel(
          a, [top = greatest(a.pixels)](double v) { return top * std::pow(v / top, 0.6); }))
      .tolerance(2e-6)
      .whole_image()
      .holds(keeps_flat | follows_scale | commutes)
      .python("cle.gamma_correction(a, gamma=0.6)", 1e-5);
  ROW("normalize", (intensity), cle::normalize(a, dst...))
      .REFERENCE(normalized(a, 0, 100))
      .tolerance(1e-6)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale | commutes)
      .python("cle.normalize(a)", 1e-5);
  ROW("normalize:percentiles", (intensity), cle::normalize(a, dst..., 10, 85))
      .REFERENCE(normalized(a, 10, 85))
      .tolerance(1e-6)
      .whole_image()
      .holds(flat_gives_zero | ignores_offset | ignores_scale)
      .python("np.interp(a, np.percentile(a, [10, 85]), [0, 1])")
      .differs("Normalize percentiles");
}

#define MARKS(name, formula) OF_TWO(name, coarse, coarse, formula).returns<std::uint8_t>()
#define MARKS_CONSTANT(name, formula) WITH_SCALAR(name, coarse, 2, formula).returns<std::uint8_t>()

void add_comparisons() {
  MARKS(equal, a == b);
  MARKS(not_equal, a != b);
  MARKS(greater, a > b);
  MARKS(greater_or_equal, a >= b);
  MARKS(smaller, a < b);
  MARKS(smaller_or_equal, a <= b);
  MARKS(binary_and, a != 0 && b != 0);
  MARKS(binary_or, a != 0 || b != 0);
  MARKS(binary_xor, (a != 0) != (b != 0));
  MARKS(binary_subtract, a != 0 && b == 0);
  MARKS_CONSTANT(equal_constant, a == 2);
  MARKS_CONSTANT(not_equal_constant, a != 2);
  MARKS_CONSTANT(greater_constant, a > 2);
  MARKS_CONSTANT(greater_or_equal_constant, a >= 2);
  MARKS_CONSTANT(smaller_constant, a < 2);
  MARKS_CONSTANT(smaller_or_equal_constant, a <= 2);
  ROW("binary_not", (coarse), cle::binary_not(a, dst...))
      .EACH_PIXEL(a == 0)
      .returns<std::uint8_t>()
      .python("cle.binary_not(a)");
}

void add_selections() {
  OF_TWO(maximum_images, coarse, coarse, std::fmax(a, b)).selects();
  OF_TWO(minimum_images, coarse, coarse, std::fmin(a, b)).selects();
  WITH_SCALAR(maximum_image_and_scalar, coarse, 1.75, std::fmax(a, 1.75)).selects();
  WITH_SCALAR(minimum_image_and_scalar, coarse, 1.75, std::fmin(a, 1.75)).selects();
  OF_TWO(mask, intensity, mask, b != 0 ? a : 0).selects().holds(follows_scale);
  ROW("mask_label", (intensity, labels), cle::mask_label(a, b, dst..., 2))
      .EACH_PIXEL(b == 2 ? a : 0)
      .selects()
      .python("cle.mask_label(a, b, label=2)");
  ROW("clip", (intensity), cle::clip(a, dst..., 10.75, 60.75))
      .EACH_PIXEL(std::clamp(a, 10.75, 60.75))
      .selects()
      .python("cle.clip(a, min_intensity=10.75, max_intensity=60.75)");
  ROW("clip:one_bound", (coarse.as<float>()), cle::clip(a, dst..., nan, 1.5))
      .EACH_PIXEL(std::min(a, 1.5))
      .selects()
      .python("np.clip(a, None, 1.5)")
      .differs("Open bounds");
  ROW("replace_value", (coarse), cle::replace_value(a, dst..., 2, 77))
      .EACH_PIXEL(a == 2 ? 77 : a)
      .selects()
      .python("cle.replace_value(a, value_to_replace=2, value_replacement=77)");
  ROW("replace_values", (cells, values), cle::replace_values(a, b, dst...))
      .REFERENCE(
          each_pixel(a, [&](double id) { return b.pixels.at(static_cast<std::size_t>(id)); }))
      .truncates()
      .returns<float>()
      .python("b[a]")
      .differs("Table type")
      .timed_against("cle.replace_values(a, b)");
  ROW("nan_to_num", (undefined), cle::nan_to_num(a, dst..., 5, 6, 7))
      .EACH_PIXEL(std::isfinite(a) ? a
                  : std::isnan(a)  ? 5
                  : a > 0          ? 6
                                   : 7)
      .selects()
      .python("cle.nan_to_num(a, nan=5, posinf=6, neginf=7)");
  ROW("undefined_to_zero", (undefined), cle::undefined_to_zero(a, dst...))
      .EACH_PIXEL(std::isfinite(a) ? a : 0)
      .selects()
      .python("cle.undefined_to_zero(a)");
}

FAMILY(pointwise) {
  add_functions();
  add_arithmetic();
  add_comparisons();
  add_selections();
}

}  // namespace
}  // namespace cases
