#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/host_values.hpp>
#include <clespan/ops/measure/impl/extreme_positions.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL std::vector<object_values> extremes_within_boxes(const labelled_objects& objects,
                                                              const array_ref& values,
                                                              bool greatest) {
  const operation& op = objects.op;
  const std::size_t count = objects.count();
  const label_record_format format(values.type);
  std::vector<std::uint64_t> extremes(count + 1);  // as bits, which keeps 64-bit integers apart
  std::vector positions(3, object_values(count));
  const auto take = [&](std::size_t rank, const std::uint32_t* record) {
    if (rank == 0) return;
    extremes[rank] = format.extreme_bits(record, greatest);
    const label_statistics<3> row = format.read(record);
    for (std::size_t axis = 0; axis < 3; ++axis)
      positions[axis][rank - 1] = -static_cast<double>(row.bbox_min.at(axis));
  };
  for_records_in_parallel(op, sum_numbered(op, objects.ranks, count, values, false), format.words(),
                          take, [](std::size_t) {});

  // The extreme of an object that has only NaN is NaN, and all its pixels then count.
  const array_ref at_extremes =
      stored(op, formula(pixel_type::uint32, "b == c[a] || c[a] != c[a] ? a : 0",
                         {objects.ranks, values,
                          table_term(stored(op, upload_bits(op, extremes, values.type)))}));
  const auto firsts = download<std::int64_t>(
      op.line(), label_index(op, at_extremes, static_cast<cl_uint>(count)).first_pixels());
  const triple xyz = xyz_of(values.extents);
  for (std::size_t i = 0; i < count; ++i) {
    auto place = static_cast<std::size_t>(firsts[i + 1]);
    for (std::size_t from_x = 0; from_x < 3; ++from_x) {
      positions[2 - from_x][i] += static_cast<double>(place % xyz[from_x]);
      place /= xyz[from_x];
    }
  }
  return positions;
}

}  // namespace clespan::detail
