#pragma once

#include <cstddef>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
scalar minimum_of_all_pixels(call& call);
scalar maximum_of_all_pixels(call& call);
scalar minimum_of_masked_pixels(call& call, const term& mask);
dims position_of_extreme(call& call, bool greatest);

template <std::size_t Rank>
position<Rank> as_position(const dims& place) {
  position<Rank> result;
  for (std::size_t axis = 0; axis < Rank; ++axis) result[axis] = place[axis];
  return result;
}
}  // namespace detail

/// The least pixel, in the array's own type. NaN is skipped, unless there is nothing else.
/// Throws shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> minimum_of_all_pixels(const Src& src) {
  return detail::run_for_answer("minimum_of_all_pixels", detail::minimum_of_all_pixels, src)
      .template as<detail::pixel_of<Src>>();
}
CLESPAN_EXPLAIN_MISTAKES(minimum_of_all_pixels);

/// The greatest pixel, by the same rules as minimum_of_all_pixels().
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> maximum_of_all_pixels(const Src& src) {
  return detail::run_for_answer("maximum_of_all_pixels", detail::maximum_of_all_pixels, src)
      .template as<detail::pixel_of<Src>>();
}
CLESPAN_EXPLAIN_MISTAKES(maximum_of_all_pixels);

/// The least pixel where `mask` is not 0, without NaN. If the mask has none, it is the greatest
/// value of the type (infinity for reals). Throws shape_error if the shapes differ or have no
/// pixels.
template <readable Src, readable Mask>
[[nodiscard]] detail::pixel_of<Src> minimum_of_masked_pixels(const Src& src, const Mask& mask) {
  return detail::run_for_answer("minimum_of_masked_pixels", detail::minimum_of_masked_pixels, src,
                                detail::of_rank_of<Src>(mask))
      .template as<detail::pixel_of<Src>>();
}
CLESPAN_EXPLAIN_MISTAKES(minimum_of_masked_pixels);

/// Where minimum_of_all_pixels() first lies, x fastest, as (z, y, x). An image of NaN gives the
/// origin.
template <readable Src>
[[nodiscard]] position<Src::rank()> minimum_position(const Src& src) {
  return detail::as_position<Src::rank()>(
      detail::run_for_answer("minimum_position", detail::position_of_extreme, src, false));
}
CLESPAN_EXPLAIN_MISTAKES(minimum_position);

/// Where maximum_of_all_pixels() lies, by the same rules as minimum_position().
template <readable Src>
[[nodiscard]] position<Src::rank()> maximum_position(const Src& src) {
  return detail::as_position<Src::rank()>(
      detail::run_for_answer("maximum_position", detail::position_of_extreme, src, true));
}
CLESPAN_EXPLAIN_MISTAKES(maximum_position);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/range.ipp>
#endif
