#pragma once

#include <cstddef>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sorted_pixels.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>
#include <clespan/ops/restoration/noise.hpp>

namespace clespan::detail {

CLESPAN_DECL double noise_of(const operation& op, const array_ref& src) {
  if (src.size() <= 1) return 0;
  dims extents = src.extents;
  for (std::size_t& extent : extents) extent = (extent + 3) / 2;
  const pixel_type real = real_type({src.type});
  const array_ref details = op.temporary(real, extents);
  const volume_extents size = op.volume_of(details);
  stencil(op, src, {&kernels::finest_details_cl, real, real}, {border::reflect})
      .run_over({size.width, size.height, size.depth, 1}, "finest_details", details, 64, {});
  sorted_pixels sorted(in_one_part(op, details));
  constexpr double median_of_normal_magnitudes = 0.6744897501960817;
  return sorted.size() == 0 ? 0 : sorted.percentile(50) / median_of_normal_magnitudes;
}

CLESPAN_DECL double estimate_sigma(call& call) {
  call.needs_whole_image();
  require_pixels(call.op, call.extents());
  return noise_of(call.op, squeezed(call.src()));
}

}  // namespace clespan::detail
