#pragma once

#include <cstddef>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void write_points(call& user, std::size_t rank);

template <std::size_t Rank, class Points, class Dst>
auto run_write_points(const Points& points, const Dst& dst) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  require_spatial<shape<Rank>>();
  return run_operation("write_values_to_positions", dst, returns<pixel_of<Points>, Rank>,
                       write_points, points, Rank);
}
}  // namespace detail

/// Writes a list of points into `dst`, and leaves its other pixels. Each row is a position in the
/// order of the shape, which is truncated, and then a value. Points outside are skipped, and of
/// several on one pixel the last wins. Throws shape_error.
template <readable Points, writable Dst>
void write_values_to_positions(const Points& points, Dst&& dst) {
  detail::run_write_points<detail::rank_of<Dst>>(points, dst);
}

/// As above, into new zeros of the list's type that reach to its largest coordinates.
template <std::size_t Rank, readable Points>
[[nodiscard]] auto write_values_to_positions(const Points& points) {
  return detail::run_write_points<Rank>(points, detail::new_array());
}
CLESPAN_EXPLAIN_MISTAKES(write_values_to_positions);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/generate/impl/points.ipp>
#endif
