#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/label_index.hpp>
#include <clespan/ops/measure/impl/label_record.hpp>

namespace clespan::detail {

/// How the kernels of kernels/measure cut an array into tiles.
struct measure_tiles {
  static constexpr std::size_t side = 32;
  static constexpr std::size_t strips = 8;

  static macros definitions() { return macros().set("TILE_SIDE", side).set("TILE_STRIPS", strips); }

  static std::size_t count(const dims& extents);
};

/// The table of kernels/measure/label_table.cl, filled from two plain buffers.
class label_table {
 public:
  /// If `slots` is no power of two, every label must be below it.
  label_table(const operation& op, const array_ref& labels, const array_ref& intensity,
              const label_record_format& format, bool with_background, std::size_t slots);

  [[nodiscard]] bool holds_all() const { return header_.highest_unplaced_label == 0; }

  /// Replaces ranks by their ids.
  void name(const array_ref& ids) const;

  /// Up to the last that is in use.
  [[nodiscard]] array_ref records() const;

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

  static compiled_program& build(const operation& op, pixel_type label, pixel_type value,
                                 const label_record_format& format);

  const operation* op_;
  std::size_t words_;
  compiled_program* program_;
  array_ref table_;
  header header_{};
};

/// A record for each rank, from `ranks`, which is index.ranks(), and a plain buffer of intensities.
array_ref sum_by_rank(const operation& op, const label_index& index, const array_ref& ranks,
                      const array_ref& intensity, bool with_background);

/// Sums two plain buffers by label, and returns the records up to the last that is in use.
array_ref sum_labels(const operation& op, const array_ref& labels, const array_ref& intensity,
                     const label_record_format& format, bool with_background);

/// The rows of the records that are in use, in order of id.
std::vector<label_statistics<3>> read_rows(const operation& op, const array_ref& records,
                                           const label_record_format& format,
                                           double voxel_volume = 1);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/label_sums.ipp>
#endif
