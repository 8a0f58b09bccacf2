#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/base/shape.hpp>
#include <clespan/ops/measure/impl/label_record.hpp>

namespace clespan::detail {

/// Adds up the records of kernels/measure/statistics.cl that tiles give, by label. They stay
/// integers throughout, so the totals are the records that the whole volume would have given.
class label_totals {
 public:
  explicit label_totals(pixel_type intensity)
      : format_(intensity), is_real_(facts(intensity).is_real) {}

  [[nodiscard]] const label_record_format& format() const { return format_; }

  /// Appends to `moved` a record that was measured from `origin`, which has three axes.
  void move_to(const dims& origin, const std::uint32_t* measured,
               std::vector<std::uint32_t>& moved) const;

  void add(const std::vector<std::uint32_t>& records);

  /// One record for each label, in order of id.
  [[nodiscard]] const std::vector<std::uint32_t>& records();

 private:
  static constexpr std::size_t least_key = 6;
  static constexpr std::size_t greatest_key = 7;
  static constexpr std::size_t to_low_word = 2;
  static constexpr std::size_t has_nan = 10;

  static std::uint32_t* append(std::vector<std::uint32_t>& list, const std::uint32_t* words,
                               std::size_t count);

  /// Both sums are of three words.
  static void add_multiple(std::uint32_t* sum, const std::uint32_t* other, std::uint32_t factor);

  [[nodiscard]] std::size_t first_product() const { return 4 + (4 * format_.limbs()); }
  [[nodiscard]] std::uint32_t* extremes(std::uint32_t* record) const {
    return record + (3 * format_.sums());
  }

  static wide_integer get(const std::uint32_t* record, std::size_t field, std::size_t limbs = 1,
                          std::size_t step = 1) {
    return label_record_format::sum_at<wide_integer>(record, field, limbs, step);
  }

  /// The reverse of get(): 16 bits for each limb, and the rest for the last.
  static void set(std::uint32_t* record, std::size_t field, wide_integer value,
                  std::size_t limbs = 1, std::size_t step = 1);

  void merge();

  void add_record(std::uint32_t* total, std::uint32_t* part) const;

  /// Divides real intensities by 2^bits. A record holds them with an offset, which has to stay.
  void coarsen(std::uint32_t* record, std::size_t bits) const;

  label_record_format format_;
  bool is_real_;
  std::vector<std::uint32_t> records_;
  std::size_t merged_words_ = 0;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/label_totals.ipp>
#endif
