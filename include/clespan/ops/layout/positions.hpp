#pragma once

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void read_positions(call& user, const term& list);

template <class List>
const List& as_rows_of_points(const List& list) {
  static_assert(List::rank() == 2, "clespan: a list of points has the shape (n, rank)");
  return list;
}
}  // namespace detail

/// dst(i) = src(list(i, 0), list(i, 1), ...): `list` has one point in each row, in the order of the
/// shape. Coordinates are truncated, and beyond the edge read the edge pixel. Throws shape_error.
CLESPAN_OPERATION(read_values_from_positions, (const Src& src, const readable_or_frames auto& list),
                  (), returns<pixel_of<Src>, 1>, read_positions, spatial(src),
                  as_rows_of_points(list));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/layout/impl/positions.ipp>
#endif
