#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <clespan/kernels/measure.hpp>
#include <clespan/ops/label/index.hpp>
#include <clespan/ops/measure/label_record.hpp>

namespace clespan::detail {

/// How the kernels of kernels/measure cut an array into tiles.
struct measure_tiles {
  static constexpr std::size_t side = 32;
  static constexpr std::size_t strips = 8;

  static macros definitions() { return macros().set("TILE_SIDE", side).set("TILE_STRIPS", strips); }

  static std::size_t count(const dims& extents) {
    const triple xyz = xyz_of(extents);
    return divide_up(xyz[0], side) * divide_up(divide_up(xyz[1], side) * xyz[2], strips);
  }
};

/// The table of kernels/measure/label_table.cl, filled from two plain buffers.
class label_table {
 public:
  /// If `slots` is no power of two, every label must be below it.
  CLESPAN_HOST_CONTROL label_table(const operation& op, const array_ref& labels,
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

  [[nodiscard]] bool holds_all() const { return header_.highest_unplaced_label == 0; }

  /// Replaces ranks by their ids.
  CLESPAN_HOST_CONTROL void name(const array_ref& ids) const {
    op_->run(*program_, "name_records", divide_up(ids.size(), names_per_group),
             {writes(table_), reads(ids), std::uint64_t{ids.size()}});
  }

  /// Up to the last that is in use.
  [[nodiscard]] CLESPAN_HOST_CONTROL array_ref records() const {
    const std::size_t used = (std::size_t{header_.highest_slot} + 1) * words_;
    return box_of(table_, {header_words}, {used}, op_->name());
  }

 private:
  /// The words that precede the records.
  struct header {
    std::uint32_t highest_slot;
    std::uint32_t highest_unplaced_label;
    std::uint32_t has_invalid_label;
    std::uint32_t unused;
  };

  static constexpr std::size_t header_words = sizeof(header) / 4;
  static constexpr std::size_t names_per_group = 1024;

  CLESPAN_HOST_CONTROL static compiled_program& build(const operation& op, pixel_type label,
                                                      pixel_type value,
                                                      const label_record_format& format) {
    macros definitions = measure_tiles::definitions();
    definitions.type("LABEL", label).type("VALUE", value);
    definitions.set("LIMBS", format.limbs()).set("SURVEYED", format.surveyed());
    definitions.set("SUMS", format.sums()).set("EXTREMES", format.extremes());
    definitions.set("RECORD_WORDS", format.words()).set("HEADER_WORDS", header_words);
    definitions.set("NAMES_PER_GROUP", names_per_group);
    definitions.set("ROWS_AT_ONCE", op.tuning().for_cpu ? 1 : 8 / format.limbs());
    return op.build({&kernels::label_table_cl, &kernels::statistics_cl}, definitions);
  }

  const operation* op_;
  std::size_t words_;
  compiled_program* program_;
  array_ref table_;
  header header_{};
};

/// A record for each rank, from `ranks`, which is index.ranks(), and a plain buffer of intensities.
CLESPAN_HOST_CONTROL inline array_ref sum_by_rank(const operation& op, const label_index& index,
                                                  const array_ref& ranks,
                                                  const array_ref& intensity,
                                                  bool with_background) {
  const label_table table(op, ranks, intensity, label_record_format(intensity.type),
                          with_background, index.count() + 1);
  if (!index.is_sequential()) table.name(index.ids());
  return table.records();
}

/// Sums two plain buffers by label, and returns the records up to the last that is in use.
CLESPAN_HOST_CONTROL inline array_ref sum_labels(const operation& op, const array_ref& labels,
                                                 const array_ref& intensity,
                                                 const label_record_format& format,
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

}  // namespace clespan::detail
