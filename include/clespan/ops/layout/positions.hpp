#pragma once

#include <array>
#include <cstddef>

#include <clespan/ops/layout/remap.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void read_positions(const array_ref& src, const array_ref& list,
                                                const array_ref& dst) {
  const operation op("read_values_from_positions", dst);
  const std::size_t count = list.extents[0];
  const std::size_t rank = src.extents.size();
  require_shape(op.name(), "list", list.extents, {count, rank});
  require_shape(op.name(), "dst", dst.extents, {count});
  if (count == 0) return;
  if (src.size() == 0) {
    fail<shape_error>({op.name(), ": src has shape ", src.extents, ", and so no pixel to read"});
  }
  static_cast<void>(op.volume_of(src));
  std::array<cl_int, 4> size{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    size[axis] = static_cast<cl_int>(src.extents[axis]);
  }
  const array_ref pixels = op.input("src", src);
  const array_ref points = op.input("list", list);
  const std::size_t chunk = op.tuning().for_cpu ? 4096 : op.tuning().group;
  macros definitions;
  definitions.set("PIXEL_BYTES", src.pixel_bytes()).type("POINT", list.type).set("CHUNK", chunk);
  const array_ref values = src.type == dst.type ? dst : op.temporary(src.type, {count});
  op.write(values, {&pixels, &points}, [&](const array_ref& out) {
    op.run(op.build({&kernels::positions_cl}, definitions), "read_positions",
           divide_up(count, chunk),
           {reads(pixels), reads(points), writes(out), static_cast<cl_long>(count),
            static_cast<cl_int>(rank), vector_argument(size)});
  });
  if (src.type != dst.type) copy(values, dst);
}

template <class Src, class List>
constexpr void require_point_list() {
  require_spatial<Src>();
  static_assert(List::rank() == 2, "clespan: a list of points has the shape (n, rank)");
}

}  // namespace detail

/// dst(i) = src(list(i, 0), list(i, 1), ...): `list` has one point in each row, in the order of the
/// shape. Coordinates are truncated, and beyond the edge read the edge pixel. Throws shape_error.
template <readable Src, readable List, writable Dst>
void read_values_from_positions(const Src& src, const List& list, Dst&& dst) {
  detail::require_point_list<Src, List>();
  static_assert(detail::rank_of<Dst> == 1, "clespan: the values go into an array of rank 1");
  detail::read_positions(detail::ref_of(src), detail::ref_of(list), detail::ref_of(dst));
}
/// As above, into a new array.
template <readable Src, readable List>
[[nodiscard]] auto read_values_from_positions(const Src& src, const List& list) {
  detail::require_point_list<Src, List>();
  const detail::array_ref& in = detail::ref_of(src);
  auto dst = detail::create_result<detail::pixel_of<Src>, 1>("read_values_from_positions", in,
                                                             {list.shape()[0]});
  detail::read_positions(in, detail::ref_of(list), detail::ref_of(dst));
  return dst;
}

}  // namespace clespan
