#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <clespan/array/notes.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>
#include <clespan/ops/measure/impl/rows.hpp>
#include <clespan/ops/measure/statistics.hpp>

namespace clespan::detail {

/// The rows of the records that are in use, in order of id. `narrow` makes each from one of three
/// axes.
template <class Row, class Narrow>
std::vector<Row> read_rows(const operation& op, array_ref records, pixel_type intensity,
                           bool with_background, double voxel_volume, const Narrow& narrow) {
  const label_record_format format(intensity);
  const std::size_t first = with_background ? 0 : 1;
  records = box_of(records, {first * format.words()}, {records.size() - (first * format.words())},
                   op.name());
  std::vector<Row> rows;
  rows.reserve(records.size() / format.words());
  Row* const places = rows.data();
  prefer_huge_pages(places, rows.capacity() * sizeof(Row));
  std::atomic<bool> is_tidy = true;
  const auto read = [&](std::size_t slot, const std::uint32_t* record) {
    if (label_record_format::area(record) > 0) {
      if constexpr (std::is_same_v<Row, label_statistics<3>>) {
        format.read_row(record, places[slot]);
      } else {
        places[slot] = narrow(format.read(record));
      }
      places[slot].voxel_volume = voxel_volume;
    }
    if (label_record_format::area(record) == 0 || format.label(record) != first + slot)
      is_tidy.store(false, std::memory_order_relaxed);
  };
  for_records_in_parallel(op, records, format.words(), read,
                          [&](std::size_t count) { rows.resize(count); });
  if (is_tidy) return rows;
  std::erase_if(rows, [](const Row& row) { return row.area == 0; });
  const auto in_order = [](const Row& a, const Row& b) {
    if constexpr (requires { a.frame; }) {
      if (a.frame != b.frame) return a.frame < b.frame;
    }
    return a.label < b.label;
  };
  if (!std::is_sorted(rows.begin(), rows.end(), in_order))
    std::sort(rows.begin(), rows.end(), in_order);
  if (rows.size() < rows.capacity() / 2) rows.shrink_to_fit();
  return rows;
}

/// Of two plain buffers.
template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_image(const operation& op, const array_ref& labels,
                                                  const array_ref& values,
                                                  const statistics_options& options) {
  const pixel_size pixel(op.name(), options.spacing, labels.extents);
  if (labels.size() == 0) return {};
  const bool all = options.include_background;
  return read_rows<label_statistics<Rank>>(
      op, sum_labels(op, labels, values, all), values.type, all, pixel.volume(),
      [](const label_statistics<3>& row) { return without_leading_axes<Rank>(row); });
}

template <std::size_t Rank>
std::vector<label_statistics<Rank>> measure_labels(call& call, const term& intensity,
                                                   const statistics_options& options) {
  call.needs_whole_image();
  const array_ref values = intensity_of(call, intensity);
  return measure_image<Rank>(call.op, call.src(), values, options);
}

/// What joined_labels() must add to each frame's, and then their highest; nothing if that does not
/// fit a label.
CLESPAN_DECL std::vector<std::uint32_t> label_offsets(const operation& op,
                                                      const array_ref& labels) {
  const std::size_t frames = labels.extents[0];
  if (const pixel_notes notes = notes_on(labels); notes.counts_objects_of(frames)) {
    return download<std::uint32_t>(op.line(), notes.objects_before);
  }
  // As an unsigned number, a negative label is too large.
  const array_ref highest = op.temporary(pixel_type::uint32, {frames});
  reduction(op, formula(pixel_type::uint32, "min((ulong)a, (ulong)UINT_MAX)", {labels}),
            statistic::maximum, 1, labels.extents.size())
      .into(highest);
  std::vector<std::uint32_t> offsets{0};
  for (const std::uint32_t label : download<std::uint32_t>(op.line(), highest)) {
    if (label >= UINT32_MAX - offsets.back()) return {};
    offsets.push_back(offsets.back() + label);
  }
  return offsets;
}

template <std::size_t Rank>
std::vector<frame_statistics<Rank>> measure_frames(call& call, const term& intensity,
                                                   const statistics_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const array_ref values = intensity_of(call, intensity);
  const array_ref& labels = call.src();
  const pixel_size pixel(op.name(), options.spacing,
                         {labels.extents.begin() + 1, labels.extents.end()});
  if (labels.size() == 0) return {};
  if constexpr (Rank == 2) {
    const std::vector<std::uint32_t> offsets =
        options.include_background ? std::vector<std::uint32_t>() : label_offsets(op, labels);
    if (!offsets.empty()) {
      const array_ref joined = joined_labels(op, labels, upload(op.line(), offsets, op.name()));
      const array_ref records = notes_on(labels).counts_objects_of(call.frames())
                                    ? sum_numbered(op, joined, offsets.back(), values, false)
                                    : sum_labels(op, joined, values, false);
      return read_rows<frame_statistics<2>>(
          op, records, values.type, false, pixel.volume(), [&](const label_statistics<3>& row) {
            frame_statistics<2> own{without_leading_axes<2>(row), row.bbox_min[0]};
            own.label -= offsets[own.frame];
            return own;
          });
    }
  }
  std::vector<frame_statistics<Rank>> rows;
  for (std::size_t frame = 0; frame < call.frames(); ++frame) {
    for (const label_statistics<Rank>& row : measure_image<Rank>(
             op, call.frame_of(labels, frame), call.frame_of(values, frame), options)) {
      rows.push_back({row, frame});
    }
  }
  return rows;
}

#ifdef CLESPAN_COMPILING_BODIES
template std::vector<label_statistics<1>> measure_labels<1>(call&, const term&,
                                                            const statistics_options&);
template std::vector<label_statistics<2>> measure_labels<2>(call&, const term&,
                                                            const statistics_options&);
template std::vector<label_statistics<3>> measure_labels<3>(call&, const term&,
                                                            const statistics_options&);
template std::vector<frame_statistics<1>> measure_frames<1>(call&, const term&,
                                                            const statistics_options&);
template std::vector<frame_statistics<2>> measure_frames<2>(call&, const term&,
                                                            const statistics_options&);
template std::vector<frame_statistics<3>> measure_frames<3>(call&, const term&,
                                                            const statistics_options&);
#endif

}  // namespace clespan::detail
