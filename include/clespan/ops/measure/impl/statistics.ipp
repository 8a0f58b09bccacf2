#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/statistics.hpp>

namespace clespan::detail {

CLESPAN_DECL double voxel_volume(std::string_view name, const voxel_spacing& spacing,
                                 std::size_t rank) {
  const std::array<double, 3> sides = checked_spacing(name, spacing, rank);
  return sides[0] * sides[1] * sides[2];
}

/// Through the C library, since std::sort would add much to every user's build.
CLESPAN_DECL void sort_by_label(std::vector<label_statistics<3>>& rows) {
  std::size_t sorted = 1;
  while (sorted < rows.size() && rows[sorted - 1].label < rows[sorted].label) ++sorted;
  if (sorted >= rows.size()) return;
  std::qsort(rows.data(), rows.size(), sizeof(rows[0]), [](const void* a, const void* b) {
    const std::uint64_t first = static_cast<const label_statistics<3>*>(a)->label;
    const std::uint64_t second = static_cast<const label_statistics<3>*>(b)->label;
    return first < second ? -1 : static_cast<int>(first > second);
  });
}

CLESPAN_DECL std::vector<label_statistics<3>> read_rows(const operation& op,
                                                        const array_ref& records,
                                                        const label_record_format& format,
                                                        double voxel_volume) {
  std::vector<label_statistics<3>> rows;
  rows.reserve(records.size() / format.words());
  prefer_huge_pages(rows.data(), rows.capacity() * sizeof(rows[0]));
  const label_statistics<3> blank{.voxel_volume = voxel_volume};
  for_each_record(op, records, format.words(), [&](std::size_t, const std::uint32_t* record) {
    if (label_record_format::area(record) == 0) return;
    rows.push_back(blank);
    format.read_row(record, rows.back());
  });
  sort_by_label(rows);
  if (rows.size() < rows.capacity() / 2) rows.shrink_to_fit();
  return rows;
}

CLESPAN_DECL std::vector<label_statistics<3>> measure_labels(const array_ref& labels,
                                                             const array_ref& intensity,
                                                             const statistics_options& options) {
  const operation op("labels_statistics", labels);
  require_shape(op.name(), "intensity", intensity.extents, labels.extents);
  const double voxel = voxel_volume(op.name(), options.spacing, labels.extents.size());
  if (labels.size() == 0) return {};
  const label_record_format format(intensity.type);
  return read_rows(op,
                   sum_labels(op, op.input("labels", labels), op.input("intensity", intensity),
                              format, options.include_background),
                   format, voxel);
}

}  // namespace clespan::detail
