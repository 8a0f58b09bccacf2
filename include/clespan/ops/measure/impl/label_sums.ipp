#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/huge_pages.hpp>
#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>
#include <clespan/ops/measure/impl/record_reader.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t measure_tiles::count(const dims& extents) {
  const triple xyz = xyz_of(extents);
  return divide_up(xyz[0], side) * divide_up(divide_up(xyz[1], side) * xyz[2], strips);
}

CLESPAN_DECL label_table::label_table(const operation& op, const array_ref& labels,
                                      const array_ref& intensity, const label_record_format& format,
                                      bool with_background, std::size_t slots)
    : op_(&op),
      words_(format.words()),
      program_(&build(op, labels.type, intensity.type, format)),
      table_(op.zeros(pixel_type::uint32, header_words + (slots * words_))) {
  if (slots > std::size_t{1} << 31U) {
    fail<argument_error>({op.name(), ": there are more than 2147483647 objects"});
  }
  const volume_extents size = op.volume_of(labels);
  const auto pass = [&](bool surveys) {
    op.run(*program_, "sum_labels", measure_tiles::count(labels.extents),
           {reads(labels), reads(intensity), size.width, size.height, size.depth,
            static_cast<cl_int>(with_background), static_cast<cl_int>(surveys), writes(table_),
            static_cast<cl_uint>(std::bit_ceil(slots))});
  };
  pass(format.surveyed());
  header_ = download_one<header>(op.line(), box_of(table_, {0}, {header_words}, op.name()));
  if (header_.has_invalid_label != 0) fail_invalid_label(op);
  if (format.surveyed() && holds_all()) pass(false);
}

CLESPAN_DECL void label_table::name(const array_ref& ids) const {
  op_->run(*program_, "name_records", divide_up(ids.size(), names_per_group),
           {writes(table_), reads(ids), std::uint64_t{ids.size()}});
}

CLESPAN_DECL array_ref label_table::records() const {
  const std::size_t used = (std::size_t{header_.highest_slot} + 1) * words_;
  return box_of(table_, {header_words}, {used}, op_->name());
}

CLESPAN_DECL compiled_program& label_table::build(const operation& op, pixel_type label,
                                                  pixel_type value,
                                                  const label_record_format& format) {
  macros definitions = measure_tiles::definitions();
  definitions.type("LABEL", label).type("VALUE", value);
  definitions.set("LIMBS", format.limbs()).set("SURVEYED", format.surveyed());
  definitions.set("SUMS", format.sums()).set("EXTREMES", format.extremes());
  definitions.set("RECORD_WORDS", format.words()).set("HEADER_WORDS", header_words);
  definitions.set("NAMES_PER_GROUP", names_per_group);
  definitions.set("ROWS_AT_ONCE",
                  (std::max)(op.tuning().sum_limbs_at_once / format.limbs(), std::size_t{1}));
  return op.build({&kernels::label_table_cl, &kernels::statistics_cl}, definitions);
}

CLESPAN_DECL array_ref sum_by_rank(const operation& op, const label_index& index,
                                   const array_ref& ranks, const array_ref& intensity,
                                   bool with_background) {
  const label_table table(op, ranks, intensity, label_record_format(intensity.type),
                          with_background, index.count() + 1);
  if (!index.is_sequential()) table.name(index.ids());
  return table.records();
}

CLESPAN_DECL array_ref sum_labels(const operation& op, const array_ref& labels,
                                  const array_ref& intensity, const label_record_format& format,
                                  bool with_background) {
  // Guessing the table's size saves counting the objects; a wrong guess costs one pass.
  const std::size_t guess =
      std::clamp<std::size_t>(std::bit_floor(labels.size() / 256), 256, 1U << 17U);
  if (const label_table table(op, labels, intensity, format, with_background, guess);
      table.holds_all()) {
    return table.records();
  }
  const label_index index(op, labels);
  return sum_by_rank(op, index, index.ranks(), intensity, with_background);
}

CLESPAN_DECL std::vector<label_statistics<3>> read_rows(const operation& op,
                                                        const array_ref& records,
                                                        const label_record_format& format,
                                                        double voxel_volume) {
  std::vector<label_statistics<3>> rows;
  rows.reserve(records.size() / format.words());
  prefer_huge_pages(rows.data(), rows.capacity() * sizeof(rows[0]));
  const label_statistics<3> blank{.voxel_volume = voxel_volume};
  if (format.limbs() == 1) {  // so little arithmetic that threads would gain nothing
    for_each_record(op, records, format.words(), [&](std::size_t, const std::uint32_t* record) {
      if (label_record_format::area(record) > 0) format.read_row(record, rows.emplace_back(blank));
    });
  } else {
    rows.resize(records.size() / format.words(), blank);
    const auto read = [&](std::size_t slot, const std::uint32_t* record) {
      if (label_record_format::area(record) > 0) format.read_row(record, rows[slot]);
    };
    for_each_record(op, records, format.words(), read, record_order::concurrent);
    std::erase_if(rows, [](const label_statistics<3>& row) { return row.area == 0; });
  }
  const auto by_label = [](const auto& a, const auto& b) { return a.label < b.label; };
  if (!std::is_sorted(rows.begin(), rows.end(), by_label))
    std::sort(rows.begin(), rows.end(), by_label);
  if (rows.size() < rows.capacity() / 2) rows.shrink_to_fit();
  return rows;
}

}  // namespace clespan::detail
