#pragma once

#include <clespan/engines/remap.hpp>

namespace clespan {
namespace detail {

void read_positions(const array_ref& src, const array_ref& list, const array_ref& dst);

template <class Src, class List>
constexpr void require_point_list() {
  require_spatial<Src>();
  static_assert(List::rank() == 2, "clespan: a list of points has the shape (n, rank)");
}

}  // namespace detail

/// dst(i) = src(list(i, 0), list(i, 1), ...): `list` has one point in each row, in the order of the
/// shape. Coordinates are truncated, and beyond the edge read the edge pixel. Throws shape_error.
template <readable Src, readable List, writable Dst>
void read_values_from_positions(const Src& src, const List& list, Dst&& dst) {
  detail::require_point_list<Src, List>();
  static_assert(detail::rank_of<Dst> == 1, "clespan: the values go into an array of rank 1");
  detail::read_positions(detail::ref_of(src), detail::ref_of(list), detail::ref_of(dst));
}
/// As above, into a new array.
template <readable Src, readable List>
[[nodiscard]] auto read_values_from_positions(const Src& src, const List& list) {
  detail::require_point_list<Src, List>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_result<detail::pixel_of<Src>, 1>("read_values_from_positions", in,
                                                             {list.shape()[0]});
  detail::read_positions(in, detail::ref_of(list), detail::ref_of(dst));
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/positions.ipp>
#endif
