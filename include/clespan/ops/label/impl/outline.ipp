#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/otsu.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/ops/label/impl/outline.hpp>

namespace clespan::detail {

/// Whether a blur has met a NaN. It spreads one so far along the first axis that a few slices tell.
CLESPAN_DECL bool has_met_nan(const operation& op, const array_ref& blurred, double first_sigma) {
  const std::size_t step = static_cast<std::size_t>(4 * first_sigma) + 1;
  const std::size_t slice = blurred.size() / blurred.extents[0];
  const array_ref found =
      op.temporary(pixel_type::uint8, {divide_up(blurred.extents[0], step), slice});
  store(op,
        formula(found.type, "isnan(a[b * c + d])",
                {table_term(blurred), coordinate_term(1), std::uint64_t{step * slice},
                 coordinate_term(0)}),
        found);
  return range_of(op, found).greatest.real != 0;
}

CLESPAN_DECL array_ref blurred_source(const filter_call& call, axis_values sigmas) {
  for (const double sigma : sigmas) checked_sigma(call.op, sigma);
  const pixel_type real =
      call.src.type == pixel_type::float64 ? pixel_type::float64 : pixel_type::float32;
  array_ref blurred = call.op.temporary(real, call.src.extents);
  const std::vector<double> own = call.kept(sigmas);
  blur(call.op, call.src, blurred, own);
  // Leaving pixels out takes further blurs, so only the images that need them pay.
  if (is_real(call.src.type) && blurred.size() > 0 && has_met_nan(call.op, blurred, own[0])) {
    blur(call.op, call.src, blurred, own, {.skip_nan = true});
    // Rounding must not raise peaks on a saturated plateau.
    const scalar top = range_of(call.op, call.src).greatest;
    store(call.op, choose(term(blurred) > top, top, blurred), blurred);
  }
  return blurred;
}

CLESPAN_DECL array_ref outline_mask(const operation& op, const array_ref& blurred) {
  array_ref mask = op.temporary(pixel_type::uint8, blurred.extents);
  store(op, term(blurred) > otsu_levels(op, blurred), mask);
  return mask;
}

}  // namespace clespan::detail
