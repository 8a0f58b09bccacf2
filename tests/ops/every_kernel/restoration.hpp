#pragma once

#include <optional>

#include <clespan/core.hpp>
#include <clespan/ops/restoration.hpp>

#include "support/support.hpp"

namespace reference {

inline void run_restoration() {
  for (const cle::shape<3> extents : {cle::shape{1, 9, 11}, cle::shape{3, 5, 9}}) {
    const auto flat = cle::push(support::random_pixels<float>(extents, 1, 50, 51));
    const auto noisy = cle::push(support::random_pixels<float>(extents, 2, 40, 60));
    const double before = cle::peak_signal_noise_ratio(flat, noisy);
    const auto check = [&](const cle::device_array<float, 3>& denoised) {
      CHECK(cle::peak_signal_noise_ratio(flat, denoised) > before);
    };
    check(cle::denoise_tv_chambolle(noisy, 5, {.max_num_iter = 3}));
    check(cle::denoise_nl_means(noisy, {.patch_size = 3, .patch_distance = 1, .h = 9}));
    check(cle::denoise_bilateral(noisy, std::nullopt, 0.4));
    check(cle::gradient_anisotropic_diffusion(noisy, {.num_iter = 1}));
    check(cle::kuwahara_filter(noisy, 1));
    CHECK(cle::structural_similarity(noisy, noisy, {.win_size = 3}) == 1);
  }
}

}  // namespace reference
