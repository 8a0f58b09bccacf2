#pragma once

/// \file
/// Operations that fill an array or view in place. Values convert as in copy(). The last three axes
/// are z, y and x, and one that the array lacks has extent 1.

#include <cstddef>
#include <cstdint>

#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void set_all(call& user, const scalar& value);
void set_ramp(call& user, std::size_t from_x);
void set_slab(call& user, std::size_t from_x, std::int64_t index, const scalar& value);
void set_borders(call& user, const scalar& value);
void set_where_x(call& user, binary to_y, const scalar& value);
void number_nonzero_pixels(call& user, std::int64_t first);
}  // namespace detail

/// Sets all pixels.
template <writable Dst>
void set(Dst&& dst, const detail::scalar& scalar = 0) {
  detail::run_in_place("set", detail::set_all, dst, scalar);
}
CLESPAN_EXPLAIN_MISTAKES(set);

/// Sets the pixels whose x is `column_index`. Throws shape_error if there is no such column.
template <writable Dst>
void set_column(Dst&& dst, whole<std::int64_t> column_index = 0, const detail::scalar& value = 0) {
  detail::run_in_place("set_column", detail::set_slab, dst, std::size_t{0}, column_index, value);
}
CLESPAN_EXPLAIN_MISTAKES(set_column);

/// Sets the pixels whose y is `row_index`. Throws shape_error if there is no such row.
template <writable Dst>
void set_row(Dst&& dst, whole<std::int64_t> row_index = 0, const detail::scalar& value = 0) {
  detail::run_in_place("set_row", detail::set_slab, dst, std::size_t{1}, row_index, value);
}
CLESPAN_EXPLAIN_MISTAKES(set_row);

/// Sets the pixels whose z is `plane_index`. Throws shape_error if there is no such plane.
template <writable Dst>
void set_plane(Dst&& dst, whole<std::int64_t> plane_index = 0, const detail::scalar& value = 0) {
  detail::run_in_place("set_plane", detail::set_slab, dst, std::size_t{2}, plane_index, value);
}
CLESPAN_EXPLAIN_MISTAKES(set_plane);

/// Sets the first and last pixels along each axis that has more than one.
template <writable Dst>
void set_image_borders(Dst&& dst, const detail::scalar& value = 0) {
  detail::run_in_place("set_image_borders", detail::set_borders, dst, value);
}
CLESPAN_EXPLAIN_MISTAKES(set_image_borders);

/// Sets each pixel to its x.
template <writable Dst>
void set_ramp_x(Dst&& dst) {
  detail::run_in_place("set_ramp_x", detail::set_ramp, dst, std::size_t{0});
}
CLESPAN_EXPLAIN_MISTAKES(set_ramp_x);

/// Sets each pixel to its y.
template <writable Dst>
void set_ramp_y(Dst&& dst) {
  detail::run_in_place("set_ramp_y", detail::set_ramp, dst, std::size_t{1});
}
CLESPAN_EXPLAIN_MISTAKES(set_ramp_y);

/// Sets each pixel to its z.
template <writable Dst>
void set_ramp_z(Dst&& dst) {
  detail::run_in_place("set_ramp_z", detail::set_ramp, dst, std::size_t{2});
}
CLESPAN_EXPLAIN_MISTAKES(set_ramp_z);

/// Sets the pixels with x = y, and leaves the others.
template <writable Dst>
void set_where_x_equals_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::run_in_place("set_where_x_equals_y", detail::set_where_x, dst, detail::binary::equal,
                       value);
}
CLESPAN_EXPLAIN_MISTAKES(set_where_x_equals_y);

/// Sets the pixels with x > y, and leaves the others.
template <writable Dst>
void set_where_x_greater_than_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::run_in_place("set_where_x_greater_than_y", detail::set_where_x, dst,
                       detail::binary::greater, value);
}
CLESPAN_EXPLAIN_MISTAKES(set_where_x_greater_than_y);

/// Sets the pixels with x < y, and leaves the others.
template <writable Dst>
void set_where_x_smaller_than_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::run_in_place("set_where_x_smaller_than_y", detail::set_where_x, dst, detail::binary::less,
                       value);
}
CLESPAN_EXPLAIN_MISTAKES(set_where_x_smaller_than_y);

/// `dst` is the raster index plus `offset` where `src` is not 0, else 0. Throws shape_error, or
/// argument_error if an integer `dst` does not hold the number of every pixel.
CLESPAN_OPERATION(set_nonzero_pixels_to_pixelindex, (const Src& src),
                  (whole<std::int64_t> offset = 1), returns<std::uint32_t>, number_nonzero_pixels,
                  src, offset);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/generate/impl/set.ipp>
#endif
