#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>

#include <clespan/expr/expression.hpp>
#include <clespan/ops/flood/levels.hpp>
#include <clespan/ops/flood/relax.hpp>
#include <clespan/ops/reduce/engine.hpp>

namespace clespan {
namespace detail {

inline double checked_height(std::string_view name, double h) {
  if (!std::isfinite(h) || h <= 0) {
    fail<argument_error>({name, ": h is ", h, ", but must be finite and above 0"});
  }
  return h;
}

/// The level that is `h` below `levels`, but at least one below, and not below 0.
CLESPAN_HOST_CONTROL inline term lowered(const level_code& code, const term& levels, double h,
                                         bool maxima) {
  const term pixels = code.decode(levels);
  if (!is_real(pixels.type())) {
    return formula(code.type(), "sub_sat(a, b)",
                   {levels, convert((std::max)(std::ceil(h), 1.0), code.type())});
  }
  return formula(code.type(), "isnan(a) ? b : min(b - 1, c)",
                 {pixels, levels, code.encode(pixels + (maxima ? h : -h))});
}

/// Lets each pixel's level spread over a landscape that is lowered by `h`; those that nothing
/// deeper reaches are extrema. Lowering the landscape and not raising the seeds keeps rounding from
/// making two extrema equal.
CLESPAN_HOST_CONTROL inline void mark_regional_extrema(std::string_view name, const term& src,
                                                       const array_ref& dst, bool maxima, double h,
                                                       connectivity neighbours) {
  const operation op(name, dst);
  require_shape(name, "dst", dst.extents, src.extents());
  if (dst.size() == 0) return;
  const level_code code(src.type(), maxima);
  const term own = code.encode(src);
  const array_ref levels = stored(op, own);
  const array_ref floors = stored(op, lowered(code, levels, h, maxima));
  relax(op, levels, floors, relaxation::to_floor, neighbours);

  // Nothing reaches the deepest of all, so it is measured against the image's other extreme.
  const array_ref other_extreme = op.temporary(src.type(), {1});
  reduction(op, src, maxima ? statistic::minimum : statistic::maximum).into(other_extreme);
  const term rim = code.encode(formula(src.type(), "a[0]", {table_term(other_extreme)}));
  const double steps = (std::max)(std::ceil(h), 1.0);
  const term is_deep = is_real(src.type())
                           ? formula(pixel_type::uint8, "a <= b && a != c",
                                     {own, lowered(code, rim, h, maxima), code.top()})
                           : formula(code.type(), "a - b", {rim, own}) >= steps;
  store(op, own == levels && is_deep, dst);
}

template <class Src, class Dst>
void find_regional_extrema(std::string_view name, const Src& src, const Dst& dst, bool maxima,
                           double h, connectivity neighbours) {
  require_spatial<Src>();
  require_same_rank<Src, Dst>();
  mark_regional_extrema(name, term_of(src), ref_of(dst), maxima, h, neighbours);
}

}  // namespace detail

/// 1 on each maximum, plateaus included, from which every path to a higher pixel descends by `h` or
/// more; else 0. An image whose range is less than `h` has none. NaN is no maximum, and no path
/// crosses it. Throws shape_error, and argument_error unless `h` is finite and above 0.
template <readable Src, writable Dst>
void h_maxima(const Src& src, Dst&& dst, double h, connectivity neighbours = connectivity::box) {
  detail::find_regional_extrema("h_maxima", src, dst, true, detail::checked_height("h_maxima", h),
                                neighbours);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto h_maxima(const Src& src, double h, connectivity neighbours = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("h_maxima", src);
  clespan::h_maxima(src, dst, h, neighbours);
  return dst;
}

/// As h_maxima(), for minima.
template <readable Src, writable Dst>
void h_minima(const Src& src, Dst&& dst, double h, connectivity neighbours = connectivity::box) {
  detail::find_regional_extrema("h_minima", src, dst, false, detail::checked_height("h_minima", h),
                                neighbours);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto h_minima(const Src& src, double h, connectivity neighbours = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("h_minima", src);
  clespan::h_minima(src, dst, h, neighbours);
  return dst;
}

/// 1 on each connected set of equal pixels that has no higher neighbour; else 0. A flat image has
/// none. NaN is no maximum, and hides none. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void local_maxima(const Src& src, Dst&& dst, connectivity neighbours = connectivity::box) {
  detail::find_regional_extrema("local_maxima", src, dst, true, 0, neighbours);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto local_maxima(const Src& src, connectivity neighbours = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("local_maxima", src);
  clespan::local_maxima(src, dst, neighbours);
  return dst;
}

/// As local_maxima(), for minima.
template <readable Src, writable Dst>
void local_minima(const Src& src, Dst&& dst, connectivity neighbours = connectivity::box) {
  detail::find_regional_extrema("local_minima", src, dst, false, 0, neighbours);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto local_minima(const Src& src, connectivity neighbours = connectivity::box) {
  auto dst = detail::create_result<std::uint8_t>("local_minima", src);
  clespan::local_minima(src, dst, neighbours);
  return dst;
}

}  // namespace clespan
