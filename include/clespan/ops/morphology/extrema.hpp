#pragma once

#include <cstdint>
#include <span>

#include <clespan/engines/summaries.hpp>
#include <clespan/kernels/morphology.hpp>

namespace clespan {
namespace detail {

void mark_extrema(const filter_call& call, local_statistic which, std::span<const double> radii,
                  connectivity shape);

}  // namespace detail

/// 1 where a pixel is greater than all of its 8 or 26 neighbours inside the image, else 0; a
/// plateau has no maximum. `radius` and `footprint` only choose a mean_filter() that comes first.
/// NaN is no maximum, and hides none. Throws shape_error if the shapes differ, and argument_error
/// for a negative or NaN radius.
template <readable Src, writable Dst>
void detect_maxima(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius = 0,
                   connectivity footprint = connectivity::box) {
  detail::mark_extrema(detail::begin_filter("detect_maxima", src, dst),
                       detail::local_statistic::maximum, radius.values(), footprint);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto detect_maxima(const Src& src, const per_axis<double, Src::rank()>& radius = 0,
                                 connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("detect_maxima", src);
  clespan::detect_maxima(src, dst, radius, footprint);
  return dst;
}

/// As detect_maxima(), for pixels that are less than their neighbours.
template <readable Src, writable Dst>
void detect_minima(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius = 0,
                   connectivity footprint = connectivity::box) {
  detail::mark_extrema(detail::begin_filter("detect_minima", src, dst),
                       detail::local_statistic::minimum, radius.values(), footprint);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto detect_minima(const Src& src, const per_axis<double, Src::rank()>& radius = 0,
                                 connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("detect_minima", src);
  clespan::detect_minima(src, dst, radius, footprint);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/extrema.ipp>
#endif
