#pragma once

#include <clespan/engines/interpolator.hpp>

namespace clespan::detail {

/// How an image is read at given positions. See warp_options.
struct warping {
  interpolation method = interpolation::linear;
  surroundings outside{};
  bool is_relative = false;  // the positions count from each pixel's own
  bool prefilters = true;
};

/// Fills any array from the plain buffer `src`. The plain buffer `positions` has an array of the
/// shape of `dst` for each axis of `src`, and pixel centres lie at whole numbers.
void sample_at(const operation& op, const array_ref& src, const array_ref& positions,
               const array_ref& dst, const warping& how);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/warp.ipp>
#endif
