#pragma once

/// \file
/// Operations that fill an array or view in place. Values convert as in copy(). The last three axes
/// are z, y and x, and one that the array lacks has extent 1.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/engines/remap.hpp>
#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

void set_to(std::string_view name, const array_ref& dst, const term& value);

void set_slab(std::string_view name, const array_ref& dst, std::size_t axis_from_last,
              std::size_t index, const scalar& value);

void set_borders(const array_ref& dst, const scalar& value);

void set_where_x(std::string_view name, const array_ref& dst, binary to_y, const scalar& value);

term make_numbered(const pointwise_call& call);

}  // namespace detail

/// Sets all pixels.
template <writable Dst>
void set(Dst&& dst, const detail::scalar& scalar = 0) {
  detail::set_to("set", detail::ref_of(dst), scalar);
}

/// Sets the pixels whose x is `column_index`. Throws shape_error if there is no such column.
template <writable Dst>
void set_column(Dst&& dst, std::size_t column_index = 0, const detail::scalar& value = 0) {
  detail::set_slab("set_column", detail::ref_of(dst), 0, column_index, value);
}

/// Sets the pixels whose y is `row_index`. Throws shape_error if there is no such row.
template <writable Dst>
void set_row(Dst&& dst, std::size_t row_index = 0, const detail::scalar& value = 0) {
  detail::set_slab("set_row", detail::ref_of(dst), 1, row_index, value);
}

/// Sets the pixels whose z is `plane_index`. Throws shape_error if there is no such plane.
template <writable Dst>
void set_plane(Dst&& dst, std::size_t plane_index = 0, const detail::scalar& value = 0) {
  detail::set_slab("set_plane", detail::ref_of(dst), 2, plane_index, value);
}

/// Sets the first and last pixels along each axis that has more than one.
template <writable Dst>
void set_image_borders(Dst&& dst, const detail::scalar& value = 0) {
  detail::set_borders(detail::ref_of(dst), value);
}

/// Sets each pixel to its x.
template <writable Dst>
void set_ramp_x(Dst&& dst) {
  detail::set_to("set_ramp_x", detail::ref_of(dst), detail::coordinate_term(0));
}

/// Sets each pixel to its y.
template <writable Dst>
void set_ramp_y(Dst&& dst) {
  detail::set_to("set_ramp_y", detail::ref_of(dst), detail::coordinate_term(1));
}

/// Sets each pixel to its z.
template <writable Dst>
void set_ramp_z(Dst&& dst) {
  detail::set_to("set_ramp_z", detail::ref_of(dst), detail::coordinate_term(2));
}

/// Sets the pixels with x = y, and leaves the others.
template <writable Dst>
void set_where_x_equals_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::set_where_x("set_where_x_equals_y", detail::ref_of(dst), detail::binary::equal, value);
}

/// Sets the pixels with x > y, and leaves the others.
template <writable Dst>
void set_where_x_greater_than_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::set_where_x("set_where_x_greater_than_y", detail::ref_of(dst), detail::binary::greater,
                      value);
}

/// Sets the pixels with x < y, and leaves the others.
template <writable Dst>
void set_where_x_smaller_than_y(Dst&& dst, const detail::scalar& value = 0) {
  detail::set_where_x("set_where_x_smaller_than_y", detail::ref_of(dst), detail::binary::less,
                      value);
}

/// `dst` is the raster index plus `offset` where `src` is not 0, else 0. Throws shape_error, or
/// argument_error if an integer `dst` does not hold the number of every pixel.
template <readable Src, writable Dst>
void set_nonzero_pixels_to_pixelindex(const Src& src, Dst&& dst, std::int64_t offset = 1) {
  detail::pointwise<void>({"set_nonzero_pixels_to_pixelindex", detail::make_numbered}, src,
                          {offset}, dst);
}

/// As above, into a new uint32 array.
template <readable Src>
[[nodiscard]] auto set_nonzero_pixels_to_pixelindex(const Src& src, std::int64_t offset = 1) {
  auto dst = detail::create_result<std::uint32_t>("set_nonzero_pixels_to_pixelindex", src);
  clespan::set_nonzero_pixels_to_pixelindex(src, dst, offset);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/generate/impl/set.ipp>
#endif
