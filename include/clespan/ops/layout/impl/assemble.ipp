#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <clespan/ops/layout/assemble.hpp>

namespace clespan::detail {

CLESPAN_DECL void paste(const array_ref& src, const array_ref& dst,
                        std::span<const std::int64_t> destination) {
  const operation op("paste", dst);
  index_map map(op.name(), src.extents);
  dims origin;
  for (std::size_t axis = 0; axis < src.extents.size(); ++axis) {
    const std::int64_t at = bounded_offset(destination[axis]);
    const auto within = [&](std::int64_t index) {
      return std::clamp(index, std::int64_t{0}, static_cast<std::int64_t>(dst.extents[axis]));
    };
    const std::int64_t first = within(at);
    const std::int64_t end = within(at + static_cast<std::int64_t>(src.extents[axis]));
    map.axes[axis] = {axis, static_cast<std::size_t>(end - first), first - at};
    origin.push_back(static_cast<std::size_t>(first));
  }
  remap(op, op.input("src", src), box_of(dst, origin, map.result(), op.name()), map);
}

CLESPAN_DECL dims joined_extents(std::string_view name, const array_ref& first,
                                 const array_ref& second, std::size_t rank, std::size_t axis) {
  if (axis >= rank) {
    fail<argument_error>({name, ": axis is ", axis, ", but the arrays have ", rank, " axes"});
  }
  dims extents = with_rank(first.extents, rank);
  dims other = with_rank(second.extents, rank);
  extents[axis] += other[axis];
  other[axis] = extents[axis];
  if (other != extents) {
    fail<shape_error>({name, ": src0 has shape ", first.extents, " and src1 ", second.extents,
                       ", but they may differ only on axis ", axis});
  }
  return extents;
}

CLESPAN_DECL void join(std::string_view name, const array_ref& first, const array_ref& second,
                       const array_ref& dst, std::size_t axis) {
  const std::size_t rank = dst.extents.size();
  require_shape(name, "dst", dst.extents, joined_extents(name, first, second, rank, axis));
  const operation op(name, dst);
  const array_ref head = op.input("src0", first);
  array_ref tail = op.input("src1", second);
  if (may_overlap(tail, dst)) tail = duplicate(op.line(), tail, name);
  dims origin(rank);
  const auto append = [&](const array_ref& part) {
    const dims extents = with_rank(part.extents, rank);
    remap(op, part, box_of(dst, origin, extents, name), index_map(name, extents));
    origin[axis] += extents[axis];
  };
  append(head);
  append(tail);
}

CLESPAN_DECL index_map plane_map(std::string_view name, const dims& extents, std::size_t axis,
                                 std::int64_t index) {
  require_plane(name, "slice_index", index, extents, axis);
  index_map map(name, extents);
  map.axes.erase(map.axes.begin() + static_cast<std::ptrdiff_t>(axis));
  map.dropped = {axis, 1, index};
  return map;
}

CLESPAN_DECL void insert_plane(std::string_view name, const array_ref& src, const array_ref& dst,
                               std::size_t axis, std::int64_t index) {
  require_shape(name, "src", src.extents, plane_map(name, dst.extents, axis, index).result());
  remap(src, slice_of(dst, axis, static_cast<std::size_t>(index)), index_map(name, src.extents));
}

}  // namespace clespan::detail
