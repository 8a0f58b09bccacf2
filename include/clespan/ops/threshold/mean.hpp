#pragma once

#include <cstdint>

#include <clespan/engines/reduction.hpp>

namespace clespan {
namespace detail {

void threshold_mean(const term& src, const array_ref& dst);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/mean.ipp>
#endif
