#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/host_values.hpp>
#include <clespan/engines/scatter.hpp>
#include <clespan/frame/call.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>
#include <clespan/ops/measure/impl/shape_sums.hpp>
#include <clespan/ops/measure/maps.hpp>

namespace clespan::detail {

CLESPAN_DECL void pixel_count_map(call& call) {
  call.needs_whole_image();
  const array_ref& dst = call.dst();
  const label_index index(call.op, call.src());
  index.paint(index.areas(), dst);
}

CLESPAN_DECL void intensity_map(call& call, const term& labels, intensity_column column) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const label_index index(op, call.input_like_src("labels", labels));
  if (dst.size() == 0) return;
  const array_ref& intensity = call.src();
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
  for_records_in_parallel(op, sum_by_rank(op, index, index.ranks(), intensity, false),
                          format.words(), take, [](std::size_t) {});
  index.paint(is_extreme ? convert(upload_bits(op, extremes, intensity.type), dst.type,
                                   rounding::toward_zero)
                         : upload_numbers(op, numbers, dst.type),
              dst);
}

CLESPAN_DECL void extension_map(call& call, extension column, const extension_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const pixel_size pixel(op.name(), options.spacing, call.extents());
  const array_ref& dst = call.dst();
  const label_index index(op, call.src());
  const auto rows = measure_shapes(op, index, nullptr, pixel, false);
  std::vector<double> numbers(rows.size() + 1);
  for (std::size_t rank = 1; rank < numbers.size(); ++rank) {
    const extended_label_statistics<3>& row = rows[rank - 1];
    numbers[rank] = column == extension::mean      ? row.mean_distance_to_centroid
                    : column == extension::maximum ? row.max_distance_to_centroid
                                                   : row.mean_max_distance_to_centroid_ratio();
  }
  index.paint(upload_numbers(op, numbers, dst.type), dst);
}

CLESPAN_DECL void parametric_map(call& call, const std::vector<labeled_value>& rows) {
  call.reaches(0);
  const operation& op = call.op;
  const array_ref& dst = call.dst();
  const label_index index(op, call.src());
  const auto present = download<std::uint32_t>(op.line(), index.ids());
  std::vector<double> numbers(present.size());
  std::size_t rank = 0;
  for (const auto& [label, value] : rows) {
    ++rank;  // tables mostly list the objects in order
    if (rank >= present.size() || present[rank] != label) {
      rank = static_cast<std::size_t>(std::lower_bound(present.begin(), present.end(), label) -
                                      present.begin());
    }
    if (rank > 0 && rank < present.size() && present[rank] == label) numbers[rank] = value;
  }
  index.paint(upload_numbers(op, numbers, dst.type, rounding::toward_zero), dst);
}

CLESPAN_DECL void read_map_values(call& call, const term& labels) {
  call.needs_whole_image();
  const operation& op = call.op;
  const label_index index(op, call.input_like_src("labels", labels));
  const array_ref pixels = call.src().size() > 0 ? call.src() : op.zeros(call.src().type, 1);
  const term values =
      formula(pixels.type, "a[max(b, 0L)]", {table_term(pixels), index.first_pixels()});
  spread_by_id(call, index, stored(op, values), 0, 0);
}

}  // namespace clespan::detail
