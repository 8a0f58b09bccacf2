#pragma once

#include <cmath>
#include <vector>

#include <clespan/fft/impl/shift_search.hpp>
#include <clespan/ops/registration.hpp>

#include "../reference.hpp"
#include "../registration_scenes.hpp"

namespace reference {

/// What fft.hpp does between its transforms, which need VkFFT.
inline void run_shift_steps() {
  namespace detail = cle::detail;
  const cle::shape size{13, 14};
  const auto first = cle::push(scenes::crop(size, {}, {}));
  const auto second = cle::push(scenes::crop(size, {1.25, -2}, {}));
  const detail::operation op("run_shift_steps", detail::ref_of(first));
  const detail::shift_search search(op, detail::ref_of(first), detail::ref_of(second), 0.3);
  const auto found = search.refined(search.likeliest({{12, 1, 0}, {5, 5, 0}}, {14, 13, 1}));
  CHECK(first_difference(found.shift, std::vector{-2.0, 1.25, 0.0}, 0.05) == -1);

  const detail::fourier_grid steps(op, cle::pixel_type::float32, {4});
  const auto start_of = [&](const detail::array_ref& values) {
    return detail::download<float>(op.line(), detail::box_of(values, {0}, {4}, "test"));
  };
  const auto values = steps.embed_laplacian(detail::ref_of(row_of<float>({1, 3, 7})));
  CHECK(start_of(values) == std::vector<float>{2, 2, -4, 0});
  CHECK(detail::highest_peaks(op, steps, values).at(0) == detail::xyz_shift{});
  static_cast<void>(steps.fade_margins(values, {3}));
  CHECK(first_difference(start_of(values), std::vector{2, 2, -4, -1}, 1e-5) == -1);
  // As a spectrum: 2 + 2i, and -4 - i where the Laplacian is 2.
  static_cast<void>(steps.make_wiener_filter(values, 0.75));
  CHECK(first_difference(start_of(values), std::vector{0.25, -0.25, -0.2, 0.05}, 1e-5) == -1);
  steps.whiten_cross_spectrum(values, detail::duplicate(op.line(), values, "test"));
  CHECK(std::abs(start_of(values)[2] - (std::sqrt(std::hypot(0.2, 0.05) / 2) / 1.5)) < 1e-3);
}

inline void run_registration() {
  const auto volume = cle::push(support::random_pixels<float>(cle::shape{3, 11, 13}, 1));
  CHECK(cle::pull(cle::match_template(volume, volume.region({1, 1, 4}, {2, 9, 3})))(1, 1, 4) >
        0.9999F);

  const cle::shape size{2, 3, 32};
  const auto before = cle::push(scenes::crop(size, {0, 0, 0.5}, {}));
  const auto after = cle::push(scenes::crop(size, {}, {}));
  const auto smooth = cle::optical_flow_tvl1(before, after, {.num_warp = 1, .num_iter = 3});
  CHECK(std::abs(cle::pull(smooth)(2, 1, 0, 20) - 0.5) < 0.3);
  // One small plane, since a simulator is slow to average windows.
  const auto part = [](const auto& image) { return image.region({0, 0, 8}, {1, 3, 16}); };
  const auto local = cle::optical_flow_ilk(part(before), part(after), {.num_warp = 1});
  CHECK(std::abs(cle::pull(local)(2, 0, 1, 8) - 0.5) < 0.3);
  run_shift_steps();
}

}  // namespace reference
