#pragma once

// Other radii, sigmas, footprints and sizes. parameter_rows.py has the same rows for the peers.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// W, A and Q of docs/performance.md.
struct further_inputs {
  explicit further_inputs(const inputs& in)
      : edge(in.edge), background(cle::copy<std::uint8_t>(in.mask == 0)) {}

  static cle::device_array<std::uint16_t, 3> spots(std::size_t z, std::size_t y, std::size_t x) {
    const cle::shape<3> extents{z, y, x};
    const std::size_t count = z == 1 ? y * x / 1340 : spots_in(extents);
    return cle::push(cle::mdspan(nuclei(extents, count).data(), z, y, x));
  }

  std::size_t edge;
  cle::device_array<std::uint8_t, 3> background;
  cle::device_array<std::uint16_t, 3> slab = spots(edge / 4, edge, edge);
  cle::device_array<float, 3> slab_floats = cle::copy<float>(slab);
  cle::device_array<std::uint16_t, 3> stack = spots((edge / 5) - 1, (2 * edge) - 2, (2 * edge) + 6);
  cle::device_array<std::uint16_t, 3> plane = spots(1, 8 * edge, 8 * edge);
  cle::device_array<float, 3> plane_floats = cle::copy<float>(plane);
  cle::device_array<std::uint16_t, 3> frame =
      cle::copy(plane.region({0, 0, 0}, {1, 4 * edge, 4 * edge}));
  cle::device_array<std::uint16_t, 3> small_frame =
      cle::copy(plane.region({0, 0, 0}, {1, edge, edge}));
  cle::device_array<float, 3> cube_weights = cle::copy(slab_floats.region({0, 0, 0}, {7, 7, 7}));
  cle::device_array<float, 3> square_weights =
      cle::copy(plane_floats.region({0, 0, 0}, {1, 15, 15}));
};

/// Calls `visit(name, work)` for each row whose result is an image.
template <class Visit>
void for_parameter_rows(const inputs& in, const further_inputs& more, const Visit& visit) {
  constexpr auto sphere = cle::connectivity::sphere;
  visit("with_sigma_1.5", [&] { return cle::gaussian_blur(in.floats, 1.5); });
  visit("with_sigma_2.3", [&] { return cle::gaussian_blur(in.floats, 2.3); });
  visit("with_sigma_1_2_2", [&] { return cle::gaussian_blur(in.floats, {1, 2, 2}); });
  visit("with_sigma_50", [&] { return cle::gaussian_blur(more.plane_floats, 50); });
  visit("with_median_3", [&] { return cle::median(more.plane, 3); });
  visit("with_median_3_float", [&] { return cle::median(more.plane_floats, 3); });
  visit("with_median_7", [&] { return cle::median(more.plane, 7); });
  visit("with_median_15", [&] { return cle::median(more.plane, 15); });
  visit("with_median_disk_2", [&] { return cle::median(more.plane, 2, sphere); });
  visit("with_median_disk_10", [&] { return cle::median(more.plane, 10, sphere); });
  visit("with_median_cube_2", [&] { return cle::median(more.slab, 2); });
  visit("with_median_ball_1", [&] { return cle::median(more.slab, 1, sphere); });
  visit("with_mean_3", [&] { return cle::mean_filter(in.floats, 3); });
  visit("with_top_hat_disk_15", [&] { return cle::top_hat(more.plane, 15, sphere); });
  visit("with_top_hat_ball_5", [&] { return cle::top_hat(more.slab, 5, sphere); });
  visit("with_opening_ball_3",
        [&] { return cle::binary_opening(in.mask, 3, sphere, {cle::border::constant}); });
  visit("with_dilation_ball_1", [&] { return cle::binary_dilate(in.mask, 1, sphere); });
  visit("with_convolve_7", [&] { return cle::convolve(more.slab_floats, more.cube_weights); });
  visit("with_convolve_15", [&] { return cle::convolve(more.plane_floats, more.square_weights); });
  visit("with_isotropic", [&] { return cle::make_isotropic(more.slab_floats, {3, 1, 1}); });
  visit("with_spacing", [&] {
    return cle::distance_transform(more.background, {.spacing = {0.29, 0.1083, 0.1083}});
  });
  visit("with_sobel", [&] { return cle::sobel(in.floats); });
}

inline void add_parameters(const inputs& in, const further_inputs& more) {
  for_parameter_rows(in, more, [](const char* name, const auto& work) { row(name, work); });
  row("pipeline_sigma_1.5", [&] { return pipeline(in.volume, 1.5); });
  row("pipeline_sigma_3", [&] { return pipeline(in.volume, 3); });
  row("pipeline_stack", [&] { return pipeline(more.stack, {0.8, 2.5, 2.5}); });
  row("pipeline_frame", [&] { return pipeline(more.frame); });
  row("pipeline_small_frame", [&] { return pipeline(more.small_frame); });
  row("stats_float", [&] { return cle::labels_statistics(in.labels, in.floats); });
  row("stats_extended", [&] { return cle::extended_labels_statistics(in.labels, in.volume); });
  row("clahe", [&] { return cle::clahe(more.plane, {64}); });
}

/// Every eleventh pixel.
template <class Image>
std::vector<float> sample_of(const Image& result) {
  const auto all = cle::pull(result);
  std::vector<float> sample;
  for (std::size_t i = 0; i < all.size(); i += 11)
    sample.push_back(static_cast<float>(all.data()[i]));
  return sample;
}

inline void save_parameters(const inputs& in, const further_inputs& more, const saver& save) {
  save("slab", cle::pull(more.slab));
  save("stack", cle::pull(more.stack));
  save("small_plane", cle::pull(more.plane));
  for_parameter_rows(in, more,
                     [&](const char* name, const auto& work) { save(name, sample_of(work())); });
}

}  // namespace bench
