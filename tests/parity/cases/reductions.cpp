#include <clespan/ops/matrix.hpp>
#include <clespan/ops/projection.hpp>
#include <clespan/ops/reduce.hpp>
#include <clespan/ops/threshold.hpp>

#include "harness.hpp"

namespace {

void reductions(const parity::cases& save) {
  const parity::images& in = save.in;
  save("array_equal", cle::array_equal(in.volume, in.words));
  save("array_equal:same", cle::array_equal(in.words, cle::evaluate<float>(in.words)));
  save("center_of_mass", cle::center_of_mass(in.volume));
  save("histogram", cle::histogram(in.words));
  save("histogram:bounds", cle::histogram(in.volume, 30, {20, 200}));
  save("jaccard_index", cle::jaccard_index(in.mask, in.other_mask));
  save("maximum_of_all_pixels", cle::maximum_of_all_pixels(in.volume));
  save("minimum_of_all_pixels", cle::minimum_of_all_pixels(in.volume));
  save("maximum_position", cle::maximum_position(in.mask));
  save("minimum_position", cle::minimum_position(in.words));
  save("mean_of_all_pixels", cle::mean_of_all_pixels(in.volume));
  save("mean_squared_error", cle::mean_squared_error(in.volume, in.other_volume));
  save("minimum_of_masked_pixels", cle::minimum_of_masked_pixels(in.volume, in.mask));
  save("percentile", cle::percentile(in.volume, 73));
  save("standard_deviation_of_all_pixels", cle::standard_deviation_of_all_pixels(in.volume));
  save("variance_of_all_pixels", cle::variance_of_all_pixels(in.plane, {.ddof = 1}));
  save("sum_of_all_pixels", cle::sum_of_all_pixels(in.volume));
}

void projections(const parity::cases& save) {
  const parity::images& in = save.in;
  save("minimum_x_projection", cle::minimum_x_projection(in.volume));
  save("maximum_x_projection", cle::maximum_x_projection(in.volume));
  save("sum_x_projection", cle::sum_x_projection(in.volume));
  save("mean_x_projection", cle::mean_x_projection(in.volume));
  save("variance_x_projection", cle::variance_x_projection(in.volume));
  save("std_x_projection", cle::std_x_projection(in.volume));
  save("x_position_of_minimum_x_projection", cle::x_position_of_minimum_x_projection(in.words));
  save("x_position_of_maximum_x_projection", cle::x_position_of_maximum_x_projection(in.words));
  save("minimum_y_projection", cle::minimum_y_projection(in.volume));
  save("maximum_y_projection", cle::maximum_y_projection(in.volume));
  save("sum_y_projection", cle::sum_y_projection(in.volume));
  save("mean_y_projection", cle::mean_y_projection(in.volume));
  save("variance_y_projection", cle::variance_y_projection(in.volume));
  save("std_y_projection", cle::std_y_projection(in.volume));
  save("y_position_of_minimum_y_projection", cle::y_position_of_minimum_y_projection(in.words));
  save("y_position_of_maximum_y_projection", cle::y_position_of_maximum_y_projection(in.words));
  save("minimum_z_projection", cle::minimum_z_projection(in.volume));
  save("maximum_z_projection", cle::maximum_z_projection(in.volume));
  save("sum_z_projection", cle::sum_z_projection(in.volume));
  save("mean_z_projection", cle::mean_z_projection(in.volume));
  save("variance_z_projection", cle::variance_z_projection(in.volume));
  save("std_z_projection", cle::std_z_projection(in.volume));
  save("z_position_of_minimum_z_projection", cle::z_position_of_minimum_z_projection(in.words));
  save("z_position_of_maximum_z_projection", cle::z_position_of_maximum_z_projection(in.words));
  save("maximum_x_projection:plane", cle::maximum_x_projection(in.plane));
  save("sum_y_projection:plane", cle::sum_y_projection(in.plane));
  save("mean_z_projection:plane", cle::mean_z_projection(in.plane));
  save("mean_z_projection:words", cle::mean_z_projection(in.words));
  save("std_y_projection:ddof", cle::std_y_projection(in.volume, {.ddof = 1}));
  save("z_position_projection", cle::z_position_projection(in.volume, in.words.slice(0, 0)));
  save("extended_depth_of_focus_sobel_projection",
       cle::extended_depth_of_focus_sobel_projection(in.volume, 1));
  save("extended_depth_of_focus_variance_projection",
       cle::extended_depth_of_focus_variance_projection(in.volume, {3, 2}, 1));
}

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  reductions(save);
  projections(save);

  constexpr cle::otsu_options as_scikit_image{cle::otsu_binning::scikit_image};
  save("threshold_mean", cle::threshold_mean(in.volume));
  save("threshold_otsu", cle::threshold_otsu(in.volume));
  save("threshold_otsu:scikit_image", cle::threshold_otsu(in.volume, as_scikit_image));
  save("threshold_otsu_value:reals", cle::threshold_otsu_value(in.plane, as_scikit_image));
  save("threshold_otsu_value:integers", cle::threshold_otsu_value(in.labels, as_scikit_image));
  save("threshold_yen", cle::threshold_yen(in.volume));
  save("morphological_chan_vese", cle::morphological_chan_vese(in.plane));
  save("morphological_chan_vese:stack",
       cle::morphological_chan_vese(
           in.volume, {.num_iter = 3, .smoothing = 3, .lambda2 = 2, .initial = in.mask.view()}));

  const auto square = in.plane.region({0, 0}, {23, 23});
  save("multiply_matrix", cle::multiply_matrix(square, in.other_plane.region({0, 0}, {23, 37})));
  save("symmetric_maximum_matrix", cle::symmetric_maximum_matrix(square));
  save("symmetric_mean_matrix", cle::symmetric_mean_matrix(square));
  save("symmetric_minimum_matrix", cle::symmetric_minimum_matrix(square));
}

const parity::family known("reductions", run_cases);

}  // namespace
