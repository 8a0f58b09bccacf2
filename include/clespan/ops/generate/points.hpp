#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/expr/store.hpp>
#include <clespan/kernels/generate.hpp>

namespace clespan {
namespace detail {

inline constexpr std::string_view write_values_name = "write_values_to_positions";

void write_values_to_positions(const array_ref& points, const array_ref& dst);

/// Zeros that reach to the largest coordinate on each axis.
array_ref zeros_around(const array_ref& points, std::size_t rank);

}  // namespace detail

/// Writes a list of points into `dst`, and leaves its other pixels. Each row is a position in the
/// order of the shape, which is truncated, and then a value. Points outside are skipped, and of
/// several on one pixel the last wins. Throws shape_error.
template <readable Points, writable Dst>
void write_values_to_positions(const Points& points, Dst&& dst) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  detail::require_spatial<Dst>();
  detail::write_values_to_positions(detail::ref_of(points), detail::ref_of(dst));
}

/// As above, into new zeros of the list's type that reach to its largest coordinates.
template <std::size_t Rank, readable Points>
[[nodiscard]] auto write_values_to_positions(const Points& points) {
  static_assert(Points::rank() == 2, "clespan: a point list has one row for each point");
  using result = device_array<detail::pixel_of<Points>, Rank>;
  detail::require_spatial<result>();
  const detail::array_ref& list = detail::ref_of(points);
  auto dst = detail::access::make<result>(detail::zeros_around(list, Rank));
  detail::write_values_to_positions(list, detail::ref_of(dst));
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/generate/impl/points.ipp>
#endif
