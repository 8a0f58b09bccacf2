#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/engines/remap.hpp>
#include <clespan/ops/generate/set.hpp>

namespace clespan::detail {

CLESPAN_DECL void set_all(call& user, const scalar& value) {
  user.reaches(0);
  store(user.op, value, user.dst(), rounding::toward_zero);
}

CLESPAN_DECL void set_ramp(call& user, std::size_t from_x) {
  user.depends_on_position();
  store(user.op, coordinate_term(from_x), user.dst());
}

/// The pixels of `dst` at one index of an axis.
CLESPAN_DECL array_ref slab_of(std::string_view name, const array_ref& dst,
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

CLESPAN_DECL array_ref one_pixel(const operation& op, const scalar& value, pixel_type type) {
  array_ref pixel = op.temporary(type, {1});
  store(op, value, pixel, rounding::toward_zero);
  return pixel;
}

/// remap() writes a box in place, where store() fills a draft that the driver copies row by row.
CLESPAN_DECL void repeat_pixel(const operation& op, const array_ref& pixel, const array_ref& box) {
  const std::size_t rank = box.extents.size();
  if (rank > 3 || box.size() > 1'000'000'000) {  // remap() takes three axes of 32 bits
    store(op, pixel, box);
    return;
  }
  index_map map(with_rank({1}, rank));
  for (std::size_t axis = 0; axis < rank; ++axis) map.axes[axis] = {axis, box.extents[axis], 0, 0};
  remap(op, pixel, box, map);
}

CLESPAN_DECL void set_slab(call& user, std::size_t from_x, std::int64_t index,
                           const scalar& value) {
  user.depends_on_position();
  const array_ref slab =
      slab_of(user.op.name(), user.dst(), from_x, static_cast<std::size_t>(index));
  repeat_pixel(user.op, one_pixel(user.op, value, slab.type), slab);
}

CLESPAN_DECL void set_borders(call& user, const scalar& value) {
  user.depends_on_position();
  const operation& op = user.op;
  const array_ref& dst = user.dst();
  const array_ref pixel = one_pixel(op, value, dst.type);
  for (std::size_t back = 0; back < dst.extents.size(); ++back) {
    const std::size_t extent = dst.extents[dst.extents.size() - 1 - back];
    if (extent <= 1) continue;
    repeat_pixel(op, pixel, slab_of(op.name(), dst, back, 0));
    repeat_pixel(op, pixel, slab_of(op.name(), dst, back, extent - 1));
  }
}

CLESPAN_DECL void set_where_x(call& user, binary to_y, const scalar& value) {
  user.depends_on_position();
  const array_ref& dst = user.dst();
  store(user.op,
        choose(compare(to_y, coordinate_term(0), coordinate_term(1)),
               convert(value, dst.type, rounding::toward_zero), dst),
        dst);
}

CLESPAN_DECL void number_nonzero_pixels(call& user, std::int64_t first) {
  user.depends_on_position();
  const pixel_type type = user.dst_type();
  const std::size_t count = dense_bytes(user.extents(), 1);
  const scalar offset = first;
  const whole_number last{offset.floor.high + (offset.floor.low + (count - 1) < count - 1 ? 1 : 0),
                          offset.floor.low + (count - 1)};
  if (count > 0 && !is_real(type) && (!offset.fits(type) || last > highest_whole(type))) {
    fail<argument_error>({user.op.name(), ": a ", name_of(type), " dst cannot number ", count,
                          " pixels from offset ", first});
  }
  store(user.op, choose(user.values(), convert(index_term() + offset, type), 0), user.dst());
}

}  // namespace clespan::detail
