#pragma once

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/threshold.hpp>
#include <clespan/ops/label/impl/outline.hpp>

namespace clespan::detail {

CLESPAN_DECL array_ref blurred_source(const filter_call& call, axis_values sigmas) {
  for (const double sigma : sigmas) checked_sigma(call.op, sigma);
  const pixel_type real =
      call.src.type == pixel_type::float64 ? pixel_type::float64 : pixel_type::float32;
  array_ref blurred = call.op.temporary(real, call.src.extents);
  blur(call.op, call.src, blurred, call.kept(sigmas));
  return blurred;
}

CLESPAN_DECL array_ref outline_mask(const operation& op, const array_ref& blurred) {
  array_ref mask = op.temporary(pixel_type::uint8, blurred.extents);
  otsu_mask(op, blurred, mask);
  return mask;
}

}  // namespace clespan::detail
