#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <clespan/ops/reduce/engine.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void threshold_mean(const term& src, const array_ref& dst) {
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

}  // namespace detail

/// 1 where a pixel is strictly above mean_of_all_pixels(), else 0. A flat image gives all 0, and so
/// does one that holds a NaN. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void threshold_mean(const Src& src, Dst&& dst) {
  detail::require_same_rank<Src, Dst>();
  detail::threshold_mean(detail::term_of(src), detail::ref_of(dst));
}

/// As above, into a new uint8 mask.
template <readable Src>
[[nodiscard]] auto threshold_mean(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("threshold_mean", src);
  clespan::threshold_mean(src, dst);
  return dst;
}

}  // namespace clespan
