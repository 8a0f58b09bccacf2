#pragma once

#include <cstddef>
#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {

void label_spots(call& call);
void spots_to_pointlist(call& call);
void labelled_spots_to_pointlist(call& call);
/// `extents` are those of the output, or zeros for one that is to reach to the last points.
void pointlist_to_labelled_spots(call& call, dims extents);

template <class Points>
const Points& as_point_rows(const Points& points) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  return points;
}

}  // namespace detail

/// Gives each non-zero pixel a label of its own, from 1 on with x fastest. Throws shape_error if
/// the shapes differ, and argument_error if `dst`'s type cannot hold their number.
CLESPAN_OPERATION(label_spots, (const Src& src), (), returns<std::uint32_t>, detail::label_spots,
                  spatial(src));

/// The positions of the n non-zero pixels with x fastest, as an (n, Rank) array: one in each row,
/// in the order of the shape. Throws shape_error if `dst` has another shape.
CLESPAN_OPERATION(spots_to_pointlist, (const Src& src), (), returns<std::uint32_t, 2>,
                  detail::spots_to_pointlist, spatial(src));

/// A (highest id, Rank) array, whose row id - 1 is the position of that label's first pixel, or 0
/// if the id does not occur. Throws as flag_existing_labels() does.
CLESPAN_OPERATION(labelled_spots_to_pointlist, (const Src& labels), (), returns<std::uint32_t, 2>,
                  detail::labelled_spots_to_pointlist, as_labels(labels));

/// Sets `dst` to 0, but for i + 1 at the position in row i, which is truncated. Points outside are
/// skipped, and of several on one pixel the last wins. Throws shape_error unless `points` is
/// (n, Rank), and argument_error if `dst`'s type cannot hold n.
template <readable Points, writable Dst>
void pointlist_to_labelled_spots(const Points& points, Dst&& dst) {
  detail::run_operation("pointlist_to_labelled_spots", detail::spatial(dst),
                        detail::returns<std::uint32_t, detail::rank_of<Dst>>,
                        detail::pointlist_to_labelled_spots, detail::as_point_rows(points),
                        dst.shape());
}
/// As above, into new uint32 labels that reach to the largest coordinates.
template <std::size_t Rank, readable Points>
[[nodiscard]] auto pointlist_to_labelled_spots(const Points& points) {
  detail::require_spatial<device_array<std::uint32_t, Rank>>();
  return detail::run_operation(
      "pointlist_to_labelled_spots", detail::new_array(), detail::returns<std::uint32_t, Rank>,
      detail::pointlist_to_labelled_spots, detail::as_point_rows(points), shape<Rank>());
}
CLESPAN_EXPLAIN_MISTAKES(pointlist_to_labelled_spots);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/label/impl/spots.ipp>
#endif
