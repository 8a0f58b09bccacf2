#include <clespan/ops/layout.hpp>
#include <clespan/ops/pointwise/copy.hpp>
#include <clespan/ops/transform.hpp>

#include "harness.hpp"

namespace {

void run_layout(const parity::cases& save) {
  const parity::images& in = save.in;
  const auto [depth, height, width] = in.volume.shape().extents();
  save("circular_shift", cle::circular_shift(in.volume, {1, -2, 3}));
  save("concatenate", cle::concatenate(in.volume, in.other_volume, 2));
  save("concatenate_along_x", cle::concatenate_along_x(in.plane, in.other_plane));
  save("concatenate_along_y", cle::concatenate_along_y(in.volume, in.other_volume));
  save("concatenate_along_z", cle::concatenate_along_z(in.plane, in.other_plane));
  save("copy_slice", cle::copy_slice(in.volume, 2));
  save("copy_horizontal_slice", cle::copy_horizontal_slice(in.volume, 3));
  save("copy_vertical_slice", cle::copy_vertical_slice(in.volume, 4));
  auto stack = in.volume.clone();
  cle::copy_slice(in.other_volume.slice(0, 0), stack, 2);
  save("copy_slice:insert", stack);
  stack = in.volume.clone();
  cle::copy_horizontal_slice(in.other_volume.slice(1, 0), stack, 3);
  save("copy_horizontal_slice:insert", stack);
  stack = in.volume.clone();
  cle::copy_vertical_slice(in.other_volume.slice(2, 0), stack, 4);
  save("copy_vertical_slice:insert", stack);
  stack = in.volume.clone();
  cle::paste(in.other_volume, stack, {2, -3, 4});
  save("paste", stack);
  save("copy", cle::copy<std::uint8_t>(in.volume));
  save("crop", cle::crop(in.words, {1, 2, 3}, {4, 30, 6}));
  save("crop_border", cle::crop_border(in.volume, 2));
  save("flip", cle::flip(in.volume, {true, false, true}));
  save("pad", cle::pad(in.volume, {depth + 1, height + 2, width + 5}, {7, true}));
  save("unpad", cle::unpad(in.volume, {4, 7, 8}, {.center = true}));
  save("range", cle::range(in.volume, {{1, 8, 3}, {9, 2, -1}, {0, 11, 2}}));
  const auto list = cle::push(std::vector<float>{1, 2, 3, 8, 0, 17.7F});
  save("read_values_from_positions",
       cle::read_values_from_positions(in.volume, list.reshape(cle::shape{2, 3})));
  save("reduce_stack", cle::reduce_stack(in.volume, 2, {.offset = 1}));
  save("sub_stack", cle::sub_stack(in.volume, 2, 5));
  save("transpose_xy", cle::transpose_xy(in.volume));
  save("transpose_xz", cle::transpose_xz(in.volume));
  save("transpose_yz", cle::transpose_yz(in.volume));
}

void run_cases(const parity::cases& save) {
  run_layout(save);
  const parity::images& in = save.in;
  constexpr auto linear = cle::interpolation::linear;
  const cle::affine_matrix<2> matrix{1.1, 0.3, -2, -0.2, 0.9, 4, 0, 0, 1};
  save("affine_transform", cle::affine_transform(in.plane, matrix, {.interpolation = linear}));
  save("affine_transform:cubic",
       cle::affine_transform(in.plane, matrix, {.interpolation = cle::interpolation::cubic}));
  save("translate", cle::translate(in.words, {1, -2.3, 3.6}));
  save("scale", cle::scale(in.volume, {0.7, 1.3, 2}, {.interpolation = linear}));
  save("rotate", cle::rotate(in.volume, {10, 20, 35}, {.interpolation = linear, .resize = true}));
  save("rotate:nearest", cle::rotate(in.plane, 90, {.resize = true}));
  save("rotate:words", cle::rotate<float>(in.words, {25, 0, 0}, {linear, false}));
  save("rigid_transform", cle::rigid_transform(in.volume, {1, -2, 3}, {10, 20, 35}, {linear}));
  save("make_isotropic", cle::make_isotropic(in.volume, {2.2, 1, 0.8}));
  save("make_anisotropic", cle::make_anisotropic(in.volume, {2.2, 1, 0.8}));
  save("deskew_x", cle::deskew_x(in.volume, 35, {.voxel_size = {1.737, 1, 1}}));
  save("deskew_y", cle::deskew_y(in.volume, 35, {.voxel_size = {1.737, 1, 1}}));
  save("deskew_y:voxels", cle::deskew_y(in.volume, 35, {.voxel_size = {1.737, 1, 3}}));
}

const parity::family known("geometry", run_cases);

}  // namespace
