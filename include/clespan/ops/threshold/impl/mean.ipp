#pragma once

#include <cmath>
#include <limits>

#include <clespan/ops/threshold/mean.hpp>

namespace clespan::detail {

CLESPAN_DECL void threshold_mean(const term& src, const array_ref& dst) {
  const operation op("threshold_mean", dst);
  require_shape(op.name(), "dst", dst.extents, src.extents());
  if (dst.size() == 0) return;
  double level = reduction(op, src, statistic::mean).real_number();
  if (src.type() == pixel_type::float32) {
    // The comparison is in float, where a mean that was rounded up would lose the pixels at it.
    const auto nearest = static_cast<float>(level);
    level = nearest > level ? std::nextafter(nearest, -std::numeric_limits<float>::infinity())
                            : nearest;
  }
  store(op, src > level, dst);
}

}  // namespace clespan::detail
