#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/ops/layout/assemble.hpp>
#include <clespan/ops/layout/impl/indices.hpp>

namespace clespan::detail {

CLESPAN_DECL void paste(call& user, std::span<const std::int64_t> destination) {
  user.depends_on_position();
  index_map map(user.extents());
  if (!user.is_dst_given()) {
    map.outside = outside_rule::constant;
    for (axis_map& axis : map.axes) axis.start = -bounded_offset(destination[axis.source_axis]);
    remap(user, map);
    return;
  }
  const array_ref& dst = user.given_dst();
  dims origin;
  for (std::size_t axis = 0; axis < dst.extents.size(); ++axis) {
    const std::int64_t at = bounded_offset(destination[axis]);
    const auto within = [&](std::int64_t index) {
      return std::clamp(index, std::int64_t{0}, static_cast<std::int64_t>(dst.extents[axis]));
    };
    const std::int64_t first = within(at);
    const std::int64_t end = within(at + static_cast<std::int64_t>(map.source[axis]));
    map.axes[axis] = {axis, static_cast<std::size_t>(end - first), first - at};
    origin.push_back(static_cast<std::size_t>(first));
  }
  remap(user.op, user.src(), box_of(dst, origin, map.result(), user.op.name()), map);
}

/// Joins the first input and `src1`, which gain leading axes up to `rank`.
CLESPAN_DECL void join_arrays(call& user, const term& src1, std::size_t rank, std::size_t axis) {
  user.depends_on_position();
  const operation& op = user.op;
  dims joint = with_rank(user.extents(), rank);
  dims other = with_rank(src1.extents(), rank);
  joint[axis] += other[axis];
  other[axis] = joint[axis];
  if (other != joint) {
    fail<shape_error>({op.name(), ": src0 has shape ", user.extents(), " and src1 ", src1.extents(),
                       ", but they may differ only on axis ", axis});
  }
  const array_ref& dst = user.dst(joint);
  const array_ref head = user.input("src0", user.values());
  array_ref tail = user.input("src1", src1);
  if (may_overlap(tail, dst)) tail = duplicate(op.line(), tail, op.name());
  dims origin(rank);
  const auto append = [&](const array_ref& part) {
    const dims extents = with_rank(part.extents, rank);
    remap(op, part, box_of(dst, origin, extents, op.name()), index_map(extents));
    origin[axis] += extents[axis];
  };
  append(head);
  append(tail);
}

CLESPAN_DECL void concatenate(call& user, const term& src1, std::int64_t axis) {
  const std::size_t rank = (std::max)(user.extents().size(), src1.extents().size());
  if (axis < 0 || static_cast<std::size_t>(axis) >= rank) {
    fail<argument_error>(
        {user.op.name(), ": axis is ", axis, ", but the arrays have ", rank, " axes"});
  }
  join_arrays(user, src1, rank, static_cast<std::size_t>(axis));
}

CLESPAN_DECL void concatenate_along(call& user, const term& src1, std::size_t from_x) {
  const std::size_t rank = (std::max)({user.extents().size(), src1.extents().size(), from_x + 1});
  join_arrays(user, src1, rank, rank - 1 - from_x);
}

/// The map that takes one plane out of a stack.
CLESPAN_DECL index_map plane_map(std::string_view name, const dims& extents, std::size_t axis,
                                 std::int64_t index) {
  require_plane(name, "slice_index", index, extents, axis);
  index_map map(extents);
  map.axes.erase(map.axes.begin() + static_cast<std::ptrdiff_t>(axis));
  map.dropped = {axis, 1, index};
  return map;
}

CLESPAN_DECL void copy_plane(call& user, std::size_t axis, std::int64_t index) {
  const std::string_view name = user.op.name();
  if (user.extents().size() == 3) {
    remap(user, plane_map(name, user.extents(), axis, index));
  } else {
    const array_ref& dst = user.given_dst();
    require_shape(name, "src", user.extents(), plane_map(name, dst.extents, axis, index).result());
    remap(user.op, user.src(), slice_of(dst, axis, static_cast<std::size_t>(index)),
          index_map(user.extents()));
  }
  user.copies_plane(axis, static_cast<std::size_t>(index));
}

}  // namespace clespan::detail
