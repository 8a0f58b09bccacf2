#pragma once

/// \file
/// Operations that fill an array or view in place. Values convert as in copy(). The last three axes
/// are z, y and x, and one that the array lacks has extent 1.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/ops/layout/remap.hpp>
#include <clespan/ops/pointwise/recipe.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void set_to(std::string_view name, const array_ref& dst,
                                        const term& value) {
  store(operation(name, dst), value, dst, rounding::toward_zero);
}

/// The pixels of `dst` at one index of an axis.
CLESPAN_HOST_CONTROL inline array_ref slab_of(std::string_view name, const array_ref& dst,
                                              std::size_t axis_from_last, std::size_t index) {
  const std::size_t rank = dst.extents.size();
  dims origin(rank);
  dims extents = dst.extents;
  if (index >= (axis_from_last < rank ? extents[rank - 1 - axis_from_last] : 1)) {
    fail<shape_error>({name, ": dst of shape ", extents, " has no index ",
                       static_cast<std::int64_t>(index), " along ",
                       std::string_view("xyz").substr(axis_from_last, 1)});
  }
  if (axis_from_last < rank) {
    origin[rank - 1 - axis_from_last] = index;
    extents[rank - 1 - axis_from_last] = 1;
  }
  return box_of(dst, origin, extents, name);
}

CLESPAN_HOST_CONTROL inline array_ref one_pixel(const operation& op, const scalar& value,
                                                pixel_type type) {
  array_ref pixel = op.temporary(type, {1});
  store(op, value, pixel, rounding::toward_zero);
  return pixel;
}

/// remap() writes a box in place, where store() fills a draft that the driver copies row by row.
CLESPAN_HOST_CONTROL inline void repeat_pixel(const operation& op, const array_ref& pixel,
                                              const array_ref& box) {
  const std::size_t rank = box.extents.size();
  if (rank > 3 || box.size() > 1'000'000'000) {  // remap() takes three axes of 32 bits
    store(op, pixel, box);
    return;
  }
  index_map map(op.name(), with_rank({1}, rank));
  for (std::size_t axis = 0; axis < rank; ++axis) map.axes[axis] = {axis, box.extents[axis], 0, 0};
  remap(op, pixel, box, map);
}

CLESPAN_HOST_CONTROL inline void set_slab(std::string_view name, const array_ref& dst,
                                          std::size_t axis_from_last, std::size_t index,
                                          const scalar& value) {
  const operation op(name, dst);
  const array_ref slab = slab_of(name, dst, axis_from_last, index);
  repeat_pixel(op, one_pixel(op, value, dst.type), slab);
}

CLESPAN_HOST_CONTROL inline void set_borders(const array_ref& dst, const scalar& value) {
  const operation op("set_image_borders", dst);
  const array_ref pixel = one_pixel(op, value, dst.type);
  for (std::size_t back = 0; back < dst.extents.size(); ++back) {
    const std::size_t extent = dst.extents[dst.extents.size() - 1 - back];
    if (extent <= 1) continue;
    repeat_pixel(op, pixel, slab_of(op.name(), dst, back, 0));
    repeat_pixel(op, pixel, slab_of(op.name(), dst, back, extent - 1));
  }
}

CLESPAN_HOST_CONTROL inline void set_where_x(std::string_view name, const array_ref& dst,
                                             binary to_y, const scalar& value) {
  set_to(name, dst,
         choose(compare(to_y, coordinate_term(0), coordinate_term(1)),
                convert(value, dst.type, rounding::toward_zero), dst));
}

CLESPAN_HOST_CONTROL inline term make_numbered(const pointwise_call& call) {
  const std::size_t count = dense_bytes(call[0].extents(), 1);
  const scalar& offset = call[1].node().value;
  const whole_number last{offset.floor.high + (offset.floor.low + (count - 1) < count - 1 ? 1 : 0),
                          offset.floor.low + (count - 1)};
  if (count > 0 && !is_real(call.dst) &&
      (!offset.fits(call.dst) || last > highest_whole(call.dst))) {
    fail<argument_error>({call.how.name, ": a ", name_of(call.dst), " dst cannot number ", count,
                          " pixels from offset ", offset.real});
  }
  return choose(call[0], convert(index_term() + call[1], call.dst), 0);
}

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
