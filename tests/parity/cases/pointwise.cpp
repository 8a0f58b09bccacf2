#include <array>

#include <clespan/ops/generate.hpp>
#include <clespan/ops/pointwise.hpp>

#include "harness.hpp"

namespace {

using words = cle::device_array<std::uint16_t, 3>;

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  const auto small = cle::evaluate((in.words - 100) / 128);
  const auto undefined = cle::evaluate((in.mask - in.other_mask) / in.labels);
  const std::array<float, 9> points{1, 0, 7, 0, 4, 8, 2, 1, 9};
  const auto filled = [&](const char* name, void (*fill)(words&)) {
    words dst = in.words.clone();
    fill(dst);
    save(name, dst);
  };
  save("absolute", cle::absolute(small));
  save("invert", cle::invert(small));
  save("square", cle::square(small));
  save("reciprocal", cle::reciprocal(small));
  save("square_root", cle::square_root(small));
  save("cubic_root", cle::cubic_root(small));
  save("exponential", cle::exponential(small));
  save("exponential2", cle::exponential2(small));
  save("exponential10", cle::exponential10(small));
  save("logarithm", cle::logarithm(small));
  save("logarithm2", cle::logarithm2(small));
  save("logarithm10", cle::logarithm10(small));
  save("sin", cle::sin(small));
  save("cos", cle::cos(small));
  save("tan", cle::tan(small));
  save("asin", cle::asin(small));
  save("acos", cle::acos(small));
  save("atan", cle::atan(small));
  save("sinh", cle::sinh(small));
  save("cosh", cle::cosh(small));
  save("tanh", cle::tanh(small));
  save("degrees_to_radians", cle::degrees_to_radians(small));
  save("radians_to_degrees", cle::radians_to_degrees(small));
  save("floor", cle::floor(small));
  save("ceil", cle::ceil(small));
  save("truncate", cle::truncate(small));
  save("round", cle::round(small));
  save("sign", cle::sign(small));
  save("add_images", cle::add_images(in.volume, in.other_volume));
  save("subtract_images", cle::subtract_images(in.volume, in.other_volume));
  save("multiply_images", cle::multiply_images(in.volume, in.other_volume));
  save("divide_images", cle::divide_images(in.volume, in.other_volume));
  save("modulo_images", cle::modulo_images(in.volume, in.other_volume));
  save("absolute_difference", cle::absolute_difference(in.volume, in.other_volume));
  save("squared_difference", cle::squared_difference(in.volume, in.other_volume));
  save("maximum_images", cle::maximum_images(in.volume, in.other_volume));
  save("minimum_images", cle::minimum_images(in.volume, in.other_volume));
  save("equal", cle::equal(in.mask, in.other_mask));
  save("not_equal", cle::not_equal(in.mask, in.other_mask));
  save("greater", cle::greater(in.mask, in.other_mask));
  save("greater_or_equal", cle::greater_or_equal(in.mask, in.other_mask));
  save("smaller", cle::smaller(in.mask, in.other_mask));
  save("smaller_or_equal", cle::smaller_or_equal(in.mask, in.other_mask));
  save("binary_and", cle::binary_and(in.mask, in.other_mask));
  save("binary_or", cle::binary_or(in.mask, in.other_mask));
  save("binary_xor", cle::binary_xor(in.mask, in.other_mask));
  save("binary_subtract", cle::binary_subtract(in.mask, in.other_mask));
  save("add_image_and_scalar", cle::add_image_and_scalar(in.plane, 2.5));
  save("subtract_image_from_scalar", cle::subtract_image_from_scalar(in.plane, 2.5));
  save("multiply_image_and_scalar", cle::multiply_image_and_scalar(in.plane, 2.5));
  save("divide_scalar_by_image", cle::divide_scalar_by_image(in.plane, 2.5));
  save("power", cle::power(in.plane, 2.5));
  save("maximum_image_and_scalar", cle::maximum_image_and_scalar(in.plane, 2.5));
  save("minimum_image_and_scalar", cle::minimum_image_and_scalar(in.plane, 2.5));
  save("equal_constant", cle::equal_constant(in.words, 100));
  save("not_equal_constant", cle::not_equal_constant(in.words, 100));
  save("greater_constant", cle::greater_constant(in.words, 100));
  save("greater_or_equal_constant", cle::greater_or_equal_constant(in.words, 100));
  save("smaller_constant", cle::smaller_constant(in.words, 100));
  save("smaller_or_equal_constant", cle::smaller_or_equal_constant(in.words, 100));
  save("power_images", cle::power_images(in.volume, small));
  save("add_images_weighted", cle::add_images_weighted(in.volume, in.words, 2, -0.5));
  save("binary_not", cle::binary_not(in.mask));
  save("clip", cle::clip(in.words, 50.7, 100.7));
  save("clip:one bound", cle::clip(in.plane, 300));
  save("maximum_image_and_scalar:words", cle::maximum_image_and_scalar(in.words, 100.7));
  save("square_root:words", cle::square_root(in.words));
  save("gamma_correction", cle::gamma_correction(in.plane, 0.6));
  save("normalize", cle::normalize(in.volume));
  save("normalize:percentiles", cle::normalize(in.plane, 10, 85));
  save("mask", cle::mask(in.volume, in.other_mask));
  save("mask_label", cle::mask_label(in.volume, in.labels, 1));
  save("multiply_image_and_position", cle::multiply_image_and_position(in.volume, 0));
  save("multiply_images:plane", cle::multiply_images(in.volume, in.other_volume.slice(0, 1)));
  save("nan_to_num", cle::nan_to_num(undefined, 1, 2, 3));
  save("undefined_to_zero", cle::undefined_to_zero(undefined));
  save("replace_value", cle::replace_value(in.labels, 1, 77));
  save("replace_values", cle::replace_values(in.volume, in.plane.slice(0, 0)));
  save("replace_values:labels", cle::replace_values(in.mask, in.plane.slice(0, 0)));
  save("set_nonzero_pixels_to_pixelindex", cle::set_nonzero_pixels_to_pixelindex(in.mask, 3));
  filled("set", [](words& dst) { cle::set(dst, 3.7); });
  filled("set_column", [](words& dst) { cle::set_column(dst, 2, 3.7); });
  filled("set_row", [](words& dst) { cle::set_row(dst, 2, 3.7); });
  filled("set_plane", [](words& dst) { cle::set_plane(dst, 2, 3.7); });
  filled("set_image_borders", [](words& dst) { cle::set_image_borders(dst, 3.7); });
  filled("set_ramp_x", [](words& dst) { cle::set_ramp_x(dst); });
  filled("set_ramp_y", [](words& dst) { cle::set_ramp_y(dst); });
  filled("set_ramp_z", [](words& dst) { cle::set_ramp_z(dst); });
  filled("set_where_x_equals_y", [](words& dst) { cle::set_where_x_equals_y(dst, 3.7); });
  filled("set_where_x_greater_than_y",
         [](words& dst) { cle::set_where_x_greater_than_y(dst, 3.7); });
  filled("set_where_x_smaller_than_y",
         [](words& dst) { cle::set_where_x_smaller_than_y(dst, 3.7); });
  save("write_values_to_positions",
       cle::write_values_to_positions<2>(cle::push(cle::mdspan(points.data(), 3, 3))));
  save("artificial_tissue", cle::artificial_tissue(cle::shape{40, 64}, {6, 8}, 0));
  save("artificial_tissue:volume", cle::artificial_tissue(cle::shape{11, 18, 24}, {4, 5, 6}, 0));
}

const parity::family known("pointwise", run_cases);

}  // namespace
