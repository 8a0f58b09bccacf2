#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/measure/maps.hpp>

namespace clespan::detail {

CLESPAN_DECL void area_painter::operator()(const operation& /*op*/, const label_index& index,
                                           const array_ref& dst) const {
  index.paint(index.areas(), dst);
}

CLESPAN_DECL void intensity_painter::operator()(const operation& op, const label_index& index,
                                                const array_ref& dst) const {
  require_shape(op.name(), "src", intensity.extents, dst.extents);
  if (dst.size() == 0) return;
  const label_record_format format(intensity.type);
  // Extremes stay in their own type, since a double cannot hold every 64-bit integer.
  const bool is_extreme = column <= intensity_column::maximum;
  std::vector<std::uint64_t> extremes(is_extreme ? index.count() + 1 : 0);
  std::vector<double> numbers(is_extreme ? 0 : index.count() + 1);
  const auto take = [&](std::size_t rank, const std::uint32_t* record) {
    if (rank == 0) return;
    if (is_extreme) {
      extremes[rank] = format.extreme_bits(record, column == intensity_column::maximum);
      return;
    }
    const label_statistics<3> row = format.read(record);
    numbers[rank] =
        column == intensity_column::mean ? row.mean_intensity : row.standard_deviation_intensity;
  };
  for_each_record(
      op, sum_by_rank(op, index, index.ranks(), op.input("src", intensity), false), format.words(),
      take, is_extreme || format.limbs() == 1 ? record_order::in_turn : record_order::concurrent);
  index.paint(is_extreme ? convert(upload_bits(op, extremes, intensity.type), dst.type,
                                   rounding::toward_zero)
                         : upload_numbers(op, numbers, dst.type),
              dst);
}

CLESPAN_DECL void extension_painter::operator()(const operation& op, const label_index& index,
                                                const array_ref& dst) const {
  const auto rows = measure_shapes(op, index, nullptr, options.spacing, false);
  std::vector<double> numbers(rows.size() + 1);
  for (std::size_t rank = 1; rank < numbers.size(); ++rank) {
    const extended_label_statistics<3>& row = rows[rank - 1];
    numbers[rank] = column == extension::mean      ? row.mean_distance_to_centroid
                    : column == extension::maximum ? row.max_distance_to_centroid
                                                   : row.mean_max_distance_to_centroid_ratio();
  }
  index.paint(upload_numbers(op, numbers, dst.type), dst);
}

CLESPAN_DECL void column_painter::operator()(const operation& op, const label_index& index,
                                             const array_ref& dst) const {
  const auto present = download<std::uint32_t>(op.line(), index.ids());
  std::vector<double> numbers(present.size());
  std::size_t rank = 0;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    ++rank;  // tables mostly list the objects in order
    if (rank >= present.size() || present[rank] != ids[row]) {
      rank = static_cast<std::size_t>(std::lower_bound(present.begin(), present.end(), ids[row]) -
                                      present.begin());
    }
    if (rank > 0 && rank < present.size() && present[rank] == ids[row]) numbers[rank] = values[row];
  }
  index.paint(upload_numbers(op, numbers, dst.type), dst);
}

CLESPAN_DECL array_ref read_map_values(const array_ref& map, const array_ref& labels,
                                       const sized_output& output) {
  const operation op("read_map_values", output.anchor(map));
  require_shape(op.name(), "map", map.extents, labels.extents);
  const label_index index(op, labels);
  const array_ref pixels = map.size() > 0 ? op.input("map", map) : op.zeros(map.type, 1);
  const term values =
      formula(map.type, "a[max(b, 0L)]", {table_term(pixels), index.first_pixels()});
  return spread_by_id(op, index, stored(op, values), 0, 0, output);
}

}  // namespace clespan::detail
