#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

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

CLESPAN_DECL void write_values_to_positions(const array_ref& points, const array_ref& dst) {
  const operation op(write_values_name, dst);
  const std::size_t rank = dst.extents.size();
  const array_ref list = op.input("points", points);
  const array_ref indices = point_indices(op, list, rank);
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
  store(op, choose(claims, convert(value, dst.type, rounding::toward_zero), dst), dst);
}

CLESPAN_DECL array_ref zeros_around(const array_ref& points, std::size_t rank) {
  const operation op(write_values_name, points);
  const array_ref indices = point_indices(op, points, rank);
  dims extents(rank);
  if (indices.size() > 0) {
    const auto values = download<std::int64_t>(op.line(), indices);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t axis = i % (rank + 1);
      if (axis == rank || values[i] < 0) continue;
      extents[axis] = (std::max)(extents[axis], static_cast<std::size_t>(values[i]) + 1);
    }
  }
  array_ref zeros = op.temporary(points.type, extents);
  store(op, 0, zeros);
  return zeros;
}

}  // namespace clespan::detail
