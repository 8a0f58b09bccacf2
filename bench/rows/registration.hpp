#pragma once

// Shifts, patterns, flows and Wiener's filter. registration_rows.py has the same rows for the
// peers.

#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include <clespan/ops/registration.hpp>
#ifdef BENCH_WITH_FFT
#include <clespan/fft.hpp>
#endif

#include "cells.hpp"

namespace bench {

/// Two crops of one image, 3 pixels apart along each axis.
template <std::size_t Rank>
struct crop_pair {
  template <class Image>
  crop_pair(const Image& image, const cle::shape<Rank>& size) {
    cle::shape<Rank> corner;
    for (std::size_t axis = 0; axis < Rank; ++axis) corner[axis] = 3;
    reference = cle::copy<float>(image.region({}, size));
    moving = cle::copy<float>(image.region(corner, size));
  }

  cle::device_array<float, Rank> reference;
  cle::device_array<float, Rank> moving;
};

/// Of so many eighths of the image along each axis.
template <class Image>
auto crops_of(const Image& image, std::size_t eighths) {
  auto size = image.shape();
  for (std::size_t axis = 0; axis < size.rank(); ++axis) size[axis] = size[axis] * eighths / 8;
  return std::make_shared<const crop_pair<Image::rank()>>(image, size);
}

template <class Visit>
void for_registration_rows(const cell_inputs& in, const Visit& visit) {
  const auto planes = crops_of(in.image, 2);
  const auto volumes = crops_of(*in.slab, 2);
  visit("match_template",
        [&] { return cle::match_template(in.frame_floats, in.floats.region({40, 40}, {31, 31})); });
  visit("flow_ilk", [planes] { return cle::optical_flow_ilk(planes->reference, planes->moving); });
  visit("flow_tvl1",
        [planes] { return cle::optical_flow_tvl1(planes->reference, planes->moving); });
  visit("flow_ilk_3d",
        [volumes] { return cle::optical_flow_ilk(volumes->reference, volumes->moving); });
#ifdef BENCH_WITH_FFT
  visit("match_template_fft", [&] {
    const cle::shape size{in.frame.extent(0) / 8, in.frame.extent(1) / 8};
    return cle::match_template_fft(in.frame_floats, in.floats.region({40, 40}, size));
  });
  const auto shift_of = [](const auto& crops) {
    return [crops] {
      const auto shift = cle::phase_cross_correlation(crops->reference, crops->moving).shift;
      return cle::push(std::vector<float>(shift.begin(), shift.end()));
    };
  };
  visit("phase_correlation", shift_of(crops_of(in.image, 4)));
  visit("phase_correlation_3d", shift_of(crops_of(*in.slab, 4)));

  cle::host_array<float, 2> spread(cle::shape{15, 15});
  for (std::size_t y = 0; y < 15; ++y) {
    for (std::size_t x = 0; x < 15; ++x) {
      const float radius = std::hypot(static_cast<float>(y) - 7, static_cast<float>(x) - 7);
      spread(y, x) = std::exp(-radius * radius / 8);
    }
  }
  const auto psf = cle::push(spread).view();
  visit("wiener", [&in, psf] { return cle::wiener(in.frame_floats, psf, 0.01); });
  visit("wiener_periodic",
        [&in, psf] { return cle::wiener(in.frame_floats, psf, 0.01, {.periodic = true}); });
#endif
}

}  // namespace bench
