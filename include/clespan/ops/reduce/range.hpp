#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string_view>

#include <clespan/engines/reduction.hpp>

namespace clespan {
namespace detail {

template <class T>
struct pixel_range {
  T least;
  T greatest;

  [[nodiscard]] bool empty() const { return least > greatest; }
};

/// The range of some values, without NaN.
template <class T>
pixel_range<T> range_of(const operation& op, const term& values) {
  const auto parts =
      download<T>(op.line(), reduction(op, values, statistic::range).ranges_of_parts());
  pixel_range<T> range{parts[0], parts[1]};
  for (std::size_t i = 2; i < parts.size(); i += 2) {
    range.least = (std::min)(range.least, parts[i]);
    range.greatest = (std::max)(range.greatest, parts[i + 1]);
  }
  return range;
}

template <class T>
pixel_range<T> range_of_all_pixels(std::string_view name, const term& src) {
  const auto range = range_of<T>(operation(name, src.anchor()), src);
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  return range.empty() ? pixel_range<T>{nan, nan} : range;
}

/// The first pixel that equals `value`; the origin if there is none.
dims position_of(std::string_view name, const term& src, const scalar& value);

template <readable Src>
position<Src::rank()> position_of_extreme(std::string_view name, const Src& src, bool greatest) {
  const auto range = range_of_all_pixels<pixel_of<Src>>(name, term_of(src));
  const dims found = position_of(name, term_of(src), greatest ? range.greatest : range.least);
  position<Src::rank()> result;
  for (std::size_t axis = 0; axis < Src::rank(); ++axis) result[axis] = found[axis];
  return result;
}

term masked_for_minimum(std::string_view name, const term& src, const term& mask);

}  // namespace detail

/// The least pixel, in the array's own type. NaN is skipped, unless there is nothing else.
/// Throws shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> minimum_of_all_pixels(const Src& src) {
  return detail::range_of_all_pixels<detail::pixel_of<Src>>("minimum_of_all_pixels",
                                                            detail::term_of(src))
      .least;
}

/// The greatest pixel, by the same rules as minimum_of_all_pixels().
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> maximum_of_all_pixels(const Src& src) {
  return detail::range_of_all_pixels<detail::pixel_of<Src>>("maximum_of_all_pixels",
                                                            detail::term_of(src))
      .greatest;
}

/// The least pixel where `mask` is not 0, without NaN. If the mask has none, it is the greatest
/// value of the type (infinity for reals). Throws shape_error if the shapes differ or have no
/// pixels.
template <readable Src, readable Mask>
[[nodiscard]] detail::pixel_of<Src> minimum_of_masked_pixels(const Src& src, const Mask& mask) {
  detail::require_same_rank<Src, Mask>();
  constexpr std::string_view name = "minimum_of_masked_pixels";
  return detail::range_of<detail::pixel_of<Src>>(
             detail::operation(name, detail::term_of(src).anchor()),
             detail::masked_for_minimum(name, detail::term_of(src), detail::term_of(mask)))
      .least;
}

/// Where minimum_of_all_pixels() first lies, x fastest, as (z, y, x). An
/// image of NaN gives the origin.
template <readable Src>
[[nodiscard]] position<Src::rank()> minimum_position(const Src& src) {
  return detail::position_of_extreme("minimum_position", src, false);
}

/// Where maximum_of_all_pixels() lies, by the same rules as minimum_position().
template <readable Src>
[[nodiscard]] position<Src::rank()> maximum_position(const Src& src) {
  return detail::position_of_extreme("maximum_position", src, true);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/range.ipp>
#endif
