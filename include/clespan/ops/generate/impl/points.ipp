#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <clespan/frame/call.hpp>
#include <clespan/kernels/generate.hpp>
#include <clespan/ops/generate/points.hpp>

namespace clespan::detail {

/// The list as indices, in which NaN is negative, and so outside.
CLESPAN_DECL array_ref point_indices(const operation& op, const array_ref& points,
                                     std::size_t rank) {
  if (points.extents[1] != rank + 1 || points.extents[0] >= UINT32_MAX) {
    fail<shape_error>({op.name(), ": points has shape ", points.extents, ", but must have ",
                       rank + 1, " columns, for ", rank,
                       " coordinates and a value, and fewer than 2^32 - 1 rows"});
  }
  const term whole = convert(points, pixel_type::int64, rounding::toward_zero);
  return stored(op, formula(pixel_type::int64, "a == a ? b : -1", {points, whole}));
}

/// The shape that reaches to the largest coordinate on each axis.
CLESPAN_DECL dims extents_around(const operation& op, const array_ref& indices, std::size_t rank) {
  dims extents(rank);
  if (indices.size() == 0) return extents;
  const auto values = download<std::int64_t>(op.line(), indices);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t axis = i % (rank + 1);
    if (axis == rank || values[i] < 0) continue;
    extents[axis] = (std::max)(extents[axis], static_cast<std::size_t>(values[i]) + 1);
  }
  return extents;
}

CLESPAN_DECL void write_points(call& user, std::size_t rank) {
  user.depends_on_position();
  const operation& op = user.op;
  const array_ref list = user.input("points", user.values());
  const array_ref indices = point_indices(op, list, rank);
  const array_ref& dst =
      user.is_dst_given() ? user.given_dst() : user.dst(extents_around(op, indices, rank));
  const std::size_t count = list.extents[0];
  if (count == 0 || dst.size() == 0) return;

  // Points first claim their pixels, so that the last of several wins on every run.
  const array_ref claims = reshape_of(op.zeros(pixel_type::uint32, dst.size()), dst.extents);
  const volume_extents size = op.volume_of(dst);
  op.run(op.build({&kernels::claim_pixels_cl}, {}), "claim_pixels",
         divide_up(count, op.tuning().group),
         {reads(indices), static_cast<cl_uint>(count), static_cast<cl_int>(rank), writes(claims),
          size.width, size.height, size.depth});
  const term value = formula(list.type, "b[a == 0 ? 0 : a * c - 1]",
                             {claims, table_term(list), std::uint64_t{rank + 1}});
  const term others = user.is_dst_given() ? term(dst) : term(0);
  store(op, choose(claims, convert(value, dst.type, rounding::toward_zero), others), dst);
}

}  // namespace clespan::detail
