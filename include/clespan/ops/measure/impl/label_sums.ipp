#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <clespan/array/notes.hpp>
#include <clespan/kernels/measure.hpp>
#include <clespan/ops/measure/impl/label_sums.hpp>

namespace clespan::detail {

CLESPAN_DECL std::size_t measure_tiles::count(const dims& extents) {
  const triple xyz = xyz_of(extents);
  return divide_up(xyz[0], side) * divide_up(divide_up(xyz[1], side) * xyz[2], strips);
}

/// The table of kernels/measure/label_table.cl.
class label_table {
 public:
  /// The words that precede the records.
  struct header {
    std::uint32_t highest_slot;
    std::uint32_t highest_unplaced_label;
    std::uint32_t has_invalid_label;
    std::uint32_t unused;
  };

  label_table(const operation& op, const array_ref& labels, const array_ref& intensity,
              bool with_background, std::size_t slots);

  [[nodiscard]] bool is_surveyed() const { return format_.surveyed(); }

  /// One pass. Unless it `hashes`, each label is its own slot; else they are a power of two.
  void fill(bool surveys, bool hashes) const;

  [[nodiscard]] header read_header() const {
    return download_one<header>(op_->line(), box_of(table_, {0}, {header_words}, op_->name()));
  }

  /// Replaces ranks by their ids.
  void name(const array_ref& ids) const {
    op_->run(*program_, "name_records", divide_up(ids.size(), names_per_group),
             {writes(table_), reads(ids), std::uint64_t{ids.size()}});
  }

  [[nodiscard]] array_ref records(std::size_t count) const {
    return box_of(table_, {header_words}, {count * format_.words()}, op_->name());
  }

 private:
  static constexpr std::size_t header_words = sizeof(header) / 4;
  static constexpr std::size_t names_per_group = 1024;

  const operation* op_;
  array_ref labels_;
  array_ref intensity_;
  label_record_format format_;
  std::size_t slots_;
  bool with_background_;
  array_ref foreground_;
  compiled_program* program_ = nullptr;
  array_ref table_;
};

CLESPAN_DECL label_table::label_table(const operation& op, const array_ref& labels,
                                      const array_ref& intensity, bool with_background,
                                      std::size_t slots)
    : op_(&op),
      labels_(labels),
      intensity_(intensity),
      format_(intensity.type),
      slots_(slots),
      with_background_(with_background),
      foreground_(with_background ? array_ref() : notes_on(labels).foreground) {
  if (slots > std::size_t{1} << 31U) {
    fail<argument_error>({op.name(), ": there are more than 2147483647 objects"});
  }
  macros definitions = measure_tiles::definitions();
  definitions.type("LABEL", labels.type).type("VALUE", intensity.type);
  definitions.set("LIMBS", format_.limbs()).set("SURVEYED", format_.surveyed());
  definitions.set("SUMS", format_.sums()).set("EXTREMES", format_.extremes());
  definitions.set("RECORD_WORDS", format_.words()).set("HEADER_WORDS", header_words);
  definitions.set("NAMES_PER_GROUP", names_per_group)
      .set("HAS_FOREGROUND", foreground_.memory != nullptr);
  definitions.set("LOCAL_COPIES", format_.surveyed() ? op.tuning().sum_copies : 1);
  definitions.set("ROWS_AT_ONCE", op.tuning().sum_rows_at_once);
  program_ = &op.build({&kernels::label_table_cl, &kernels::statistics_cl}, definitions);
  table_ = op.zeros(pixel_type::uint32, header_words + (slots * format_.words()));
}

CLESPAN_DECL void label_table::fill(bool surveys, bool hashes) const {
  const volume_extents size = op_->volume_of(labels_);
  op_->run(*program_, "sum_labels", measure_tiles::count(labels_.extents),
           {reads(labels_), reads(intensity_), reads(foreground_.memory ? foreground_ : labels_),
            size.width, size.height, size.depth, cl_int{with_background_}, cl_int{surveys},
            writes(table_), static_cast<cl_uint>(hashes ? slots_ : 0)});
}

CLESPAN_DECL label_table numbered_table(const operation& op, const array_ref& labels,
                                        std::size_t highest, const array_ref& intensity,
                                        bool with_background) {
  label_table table(op, labels, intensity, with_background, highest + 1);
  if (table.is_surveyed()) table.fill(true, false);
  table.fill(false, false);
  return table;
}

CLESPAN_DECL array_ref sum_numbered(const operation& op, const array_ref& labels,
                                    std::size_t highest, const array_ref& intensity,
                                    bool with_background) {
  return numbered_table(op, labels, highest, intensity, with_background).records(highest + 1);
}

CLESPAN_DECL array_ref sum_by_rank(const operation& op, const label_index& index,
                                   const array_ref& ranks, const array_ref& intensity,
                                   bool with_background) {
  const label_table table = numbered_table(op, ranks, index.count(), intensity, with_background);
  if (!index.is_sequential()) table.name(index.ids());
  return table.records(index.count() + 1);
}

CLESPAN_DECL array_ref sum_labels(const operation& op, const array_ref& labels,
                                  const array_ref& intensity, bool with_background) {
  if (const pixel_notes notes = notes_on(labels); notes.counts_objects_of(1)) {
    return sum_numbered(op, labels, download<cl_uint>(op.line(), notes.objects_before)[1],
                        intensity, with_background);
  }
  {
    // Guessing the table's size saves counting the objects; a wrong guess costs one pass.
    const label_table table(
        op, labels, intensity, with_background,
        std::clamp<std::size_t>(std::bit_floor(labels.size() / 256), 256, 1U << 17U));
    table.fill(table.is_surveyed(), true);
    const label_table::header found = table.read_header();
    if (found.has_invalid_label != 0) fail_invalid_label(op);
    if (found.highest_unplaced_label == 0) {
      if (table.is_surveyed()) table.fill(false, true);
      return table.records(std::size_t{found.highest_slot} + 1);
    }
  }
  const label_index index(op, labels);
  return sum_by_rank(op, index, index.ranks(), intensity, with_background);
}

}  // namespace clespan::detail
