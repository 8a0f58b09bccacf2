#pragma once

// Denoising and image quality. restoration_rows.py has the same rows for the peers.

#include <cstddef>
#include <memory>

#include <clespan/ops/restoration.hpp>

#include "cells.hpp"

namespace bench {

/// Calls `visit(name, work)` for each row.
template <class Visit>
void for_restoration_rows(const cell_inputs& in, const Visit& visit) {
  using plane = cle::device_array<float, 2>;
  using volume = cle::device_array<float, 3>;
  const std::size_t side = in.image.extent(0) / 4;
  const auto crop = std::make_shared<plane>(cle::copy(in.floats.region({0, 0}, {side, side})));
  const auto block = std::make_shared<volume>(cle::copy<float>(in.slab->region(
      {0, 0, 0}, {in.slab->extent(0), in.slab->extent(1) / 2, in.slab->extent(2) / 2})));

  visit("restore_tv", [&in] {
    return cle::denoise_tv_chambolle(in.frame_floats, 100, {.eps = 0, .max_num_iter = 30});
  });
  visit("restore_tv_3d",
        [block] { return cle::denoise_tv_chambolle(*block, 100, {.eps = 0, .max_num_iter = 30}); });
  visit("restore_nl_means", [crop] { return cle::denoise_nl_means(*crop, {.h = 80}); });
  visit("restore_nl_means_3d", [block] {
    return cle::denoise_nl_means(*block, {.patch_size = 5, .patch_distance = 2, .h = 80});
  });
  visit("restore_bilateral", [&in] { return cle::denoise_bilateral(in.frame_floats, 200, 2); });
  visit("restore_diffusion",
        [&in] { return cle::gradient_anisotropic_diffusion(in.frame_floats); });
  visit("restore_kuwahara", [&in] { return cle::kuwahara_filter(in.frame_floats, 3, 2); });
  visit("restore_unsharp", [&in] { return cle::unsharp_mask(in.floats, 2); });
}

/// Likewise for the rows whose result is a number.
template <class Visit>
void for_restoration_numbers(const cell_inputs& in, const Visit& visit) {
  const auto darker = std::make_shared<cle::device_array<float, 3>>(cle::copy<float>(*in.slab / 2));
  visit("restore_sigma", [&in] { return cle::estimate_sigma(in.image); });
  visit("restore_psnr", [&in] { return cle::peak_signal_noise_ratio(in.image, in.other, {4095}); });
  visit("restore_ssim", [&in] { return cle::structural_similarity(in.image, in.other, {4095}); });
  visit("restore_ssim_3d",
        [&in, darker] { return cle::structural_similarity(*in.slab, *darker, {4095}); });
}

}  // namespace bench
