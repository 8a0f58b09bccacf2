#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/kernels/measure.hpp>
#include <clespan/launch/operation.hpp>
#include <clespan/ops/measure/label_record.hpp>

namespace clespan {

/// The choices of labels_statistics().
struct statistics_options {
  bool include_background = false;  ///< Whether label 0 gets a row too.
};

namespace detail {

/// The words of kernels/measure/label_table.cl that precede the records.
struct label_table_header {
  std::uint32_t highest_slot;
  std::uint32_t highest_unplaced_label;
  std::uint32_t has_invalid_label;
  std::uint32_t unused;
};

/// Sums two plain buffers by label, and returns the records up to the last that is in use.
CLESPAN_HOST_CONTROL inline array_ref sum_labels(const operation& op, const array_ref& labels,
                                                 const array_ref& intensity,
                                                 const label_record_format& format,
                                                 bool with_background) {
  constexpr std::size_t header_words = sizeof(label_table_header) / 4;
  constexpr std::size_t tile_side = 32;
  constexpr std::size_t tile_strips = 8;
  macros definitions;
  definitions.type("LABEL", labels.type).type("VALUE", intensity.type);
  definitions.set("LIMBS", format.limbs()).set("SURVEYED", format.surveyed());
  definitions.set("SUMS", format.sums()).set("EXTREMES", format.extremes());
  definitions.set("RECORD_WORDS", format.words()).set("HEADER_WORDS", header_words);
  definitions.set("TILE_SIDE", tile_side).set("TILE_STRIPS", tile_strips);
  definitions.set("ROWS_AT_ONCE", op.tuning().for_cpu ? 1 : 8 / format.limbs());
  compiled_program& program =
      op.build({&kernels::label_table_cl, &kernels::statistics_cl}, definitions);
  const volume_extents size = op.volume_of(labels);
  const triple xyz = xyz_of(labels.extents);
  const std::size_t tiles =
      divide_up(xyz[0], tile_side) * divide_up(divide_up(xyz[1], tile_side) * xyz[2], tile_strips);

  // Guessing the table's size saves a pass over the labels; a wrong guess costs one.
  std::size_t capacity =
      std::clamp<std::size_t>(std::bit_floor(labels.size() / 256), 256, 1U << 17U);
  for (;;) {
    const array_ref table =
        op.zeros(pixel_type::uint32, header_words + (capacity * format.words()));
    const auto pass = [&](bool surveys) {
      op.run(program, "sum_labels", tiles,
             {reads(labels), reads(intensity), size.width, size.height, size.depth,
              static_cast<cl_int>(with_background), static_cast<cl_int>(surveys), writes(table),
              static_cast<cl_uint>(capacity)});
    };
    pass(format.surveyed());
    const label_table_header header =
        download<label_table_header>(op.line(), box_of(table, {0}, {header_words}, op.name()))[0];
    if (header.has_invalid_label != 0) {
      fail<argument_error>({op.name(), ": labels must be from 0 to 4294967295, but one is not"});
    }
    if (header.highest_unplaced_label == 0) {
      if (format.surveyed()) pass(false);
      const std::size_t used = (std::size_t{header.highest_slot} + 1) * format.words();
      return box_of(table, {header_words}, {used}, op.name());
    }
    capacity = std::clamp(std::bit_ceil(std::size_t{header.highest_unplaced_label} + 1),
                          2 * capacity, 8 * capacity);
  }
}

/// Reads the records straight from the staging memory: a copy would cost as much as the kernel.
inline std::vector<label_statistics<3>> read_rows(const operation& op, const array_ref& records,
                                                  const label_record_format& format) {
  const std::size_t words = format.words();
  std::vector<label_statistics<3>> rows;
  rows.reserve(records.size() / words);
  host_ref reader;
  reader.move = [&](std::size_t /*first*/, std::size_t count, void* chunk) {
    const auto* record = static_cast<const std::uint32_t*>(chunk);
    for (const std::uint32_t* end = record + count; record != end; record += words) {
      if (label_record_format::area(record) > 0) rows.push_back(format.read(record));
    }
  };
  const std::size_t per_chunk = pinned_memory::chunk_bytes / 4 / words * words;
  for (std::size_t first = 0; first < records.size(); first += per_chunk) {
    transfer(op.line(), direction::to_host, reader,
             box_of(records, {first}, {(std::min)(per_chunk, records.size() - first)}, op.name()));
  }
  const auto by_label = [](const auto& a, const auto& b) { return a.label < b.label; };
  if (!std::is_sorted(rows.begin(), rows.end(), by_label)) {
    std::sort(rows.begin(), rows.end(), by_label);
  }
  if (rows.size() < rows.capacity() / 2) rows.shrink_to_fit();
  return rows;
}

inline std::vector<label_statistics<3>> measure_labels(const array_ref& labels,
                                                       const array_ref& intensity,
                                                       const statistics_options& options) {
  const operation op("labels_statistics", labels);
  require_shape(op.name(), "intensity", intensity.extents, labels.extents);
  if (labels.size() == 0) return {};
  const label_record_format format(intensity.type);
  return read_rows(op,
                   sum_labels(op, op.input("labels", labels), op.input("intensity", intensity),
                              format, options.include_background),
                   format);
}

template <std::size_t Rank>
label_statistics<Rank> without_leading_axes(const label_statistics<3>& row) {
  label_statistics<Rank> fewer{row.label,
                               row.area,
                               row.min_intensity,
                               row.max_intensity,
                               row.sum_intensity,
                               row.mean_intensity,
                               row.standard_deviation_intensity};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    const std::size_t from = axis + 3 - Rank;
    fewer.centroid[axis] = row.centroid[from];
    fewer.mass_center[axis] = row.mass_center[from];
    fewer.bbox_min[axis] = row.bbox_min[from];
    fewer.bbox_max[axis] = row.bbox_max[from];
  }
  return fewer;
}

}  // namespace detail

/// Measures each label that occurs, in order of id; ids may be sparse, up to 2^32 - 1.
///
/// Sums are exact for integer intensities, and for real ones carry 62 bits below the object's
/// largest magnitude, so the table is the same on every run and device. A NaN intensity is skipped
/// by the minimum and maximum, and makes the object's other intensity measurements NaN.
/// Throws shape_error if the shapes differ, and argument_error for a negative or too large label.
template <readable Labels, readable Intensity>
[[nodiscard]] std::vector<label_statistics<Labels::rank()>> labels_statistics(
    const Labels& labels, const Intensity& intensity, const statistics_options& options = {}) {
  using label = detail::pixel_of<Labels>;
  detail::require_spatial<Labels>();
  detail::require_same_rank<Labels, Intensity>();
  static_assert(std::integral<label>,
                "clespan: labels are integers, and come before the intensity");
  static_assert(std::same_as<label, std::uint32_t> ||
                    !std::same_as<detail::pixel_of<Intensity>, std::uint32_t>,
                "clespan: the labels come before the intensity, and these look swapped; if they "
                "are not, convert the labels with copy<std::uint32_t>(labels)");
  auto rows = detail::measure_labels(detail::ref_of(labels), detail::ref_of(intensity), options);
  if constexpr (Labels::rank() >= 3) {
    return rows;
  } else {
    std::vector<label_statistics<Labels::rank()>> fewer(rows.size());
    std::transform(rows.begin(), rows.end(), fewer.begin(),
                   detail::without_leading_axes<Labels::rank()>);
    return fewer;
  }
}

/// As above, with the labels themselves as the intensity.
template <readable Labels>
[[nodiscard]] auto labels_statistics(const Labels& labels, const statistics_options& options = {}) {
  return clespan::labels_statistics(labels, labels, options);
}

}  // namespace clespan
