#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/expr/expression.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/flood/levels.hpp>

namespace clespan {
namespace detail {

double checked_height(std::string_view name, double h);

/// Lets each pixel's level spread over a landscape that is lowered by `h`; those that nothing
/// deeper reaches are extrema. Lowering the landscape and not raising the seeds keeps rounding from
/// making two extrema equal.
void mark_regional_extrema(std::string_view name, const term& src, const array_ref& dst,
                           bool maxima, double h, connectivity neighbors);

template <class Src, class Dst>
void find_regional_extrema(std::string_view name, const Src& src, const Dst& dst, bool maxima,
                           double h, connectivity neighbors) {
  require_spatial<Src>();
  require_same_rank<Src, Dst>();
  mark_regional_extrema(name, term_of(src), ref_of(dst), maxima, h, neighbors);
}

}  // namespace detail

/// 1 on each maximum, plateaus included, from which every path to a higher pixel descends by `h` or
/// more; else 0. An image whose range is less than `h` has none. NaN is no maximum, and no path
/// crosses it. Throws shape_error, and argument_error unless `h` is finite and above 0.
template <readable Src, writable Dst>
void h_maxima(const Src& src, Dst&& dst, double h, connectivity neighbors = connectivity::box) {
  detail::find_regional_extrema("h_maxima", src, dst, true, detail::checked_height("h_maxima", h),
                                neighbors);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto h_maxima(const Src& src, double h, connectivity neighbors = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("h_maxima", src);
  clespan::h_maxima(src, dst, h, neighbors);
  return dst;
}

/// As h_maxima(), for minima.
template <readable Src, writable Dst>
void h_minima(const Src& src, Dst&& dst, double h, connectivity neighbors = connectivity::box) {
  detail::find_regional_extrema("h_minima", src, dst, false, detail::checked_height("h_minima", h),
                                neighbors);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto h_minima(const Src& src, double h, connectivity neighbors = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("h_minima", src);
  clespan::h_minima(src, dst, h, neighbors);
  return dst;
}

/// 1 on each connected set of equal pixels that has no higher neighbour; else 0. A flat image has
/// none. NaN is no maximum, and hides none. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void local_maxima(const Src& src, Dst&& dst, connectivity neighbors = connectivity::box) {
  detail::find_regional_extrema("local_maxima", src, dst, true, 0, neighbors);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto local_maxima(const Src& src, connectivity neighbors = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("local_maxima", src);
  clespan::local_maxima(src, dst, neighbors);
  return dst;
}

/// As local_maxima(), for minima.
template <readable Src, writable Dst>
void local_minima(const Src& src, Dst&& dst, connectivity neighbors = connectivity::box) {
  detail::find_regional_extrema("local_minima", src, dst, false, 0, neighbors);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto local_minima(const Src& src, connectivity neighbors = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("local_minima", src);
  clespan::local_minima(src, dst, neighbors);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/extrema.ipp>
#endif
