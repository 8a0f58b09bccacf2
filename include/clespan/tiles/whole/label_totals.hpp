#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/base/sort.hpp>
#include <clespan/ops/measure/label_record.hpp>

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
               std::vector<std::uint32_t>& moved) const {
    std::uint32_t* record = append(moved, measured, format_.words());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto offset = static_cast<std::uint32_t>(origin[2 - axis]);
      // The count and each limb are followed by their products with x, y and z.
      for (std::size_t weight = 0; weight < first_product(); weight += 4) {
        add_multiple(record + (3 * (weight + 1 + axis)), record + (3 * weight), offset);
      }
      extremes(record)[axis] -= offset;
      extremes(record)[3 + axis] += offset;
    }
  }

  CLESPAN_HOST_CONTROL void add(const std::vector<std::uint32_t>& records) {
    append(records_, records.data(), records.size());
    if (records_.size() > 2 * merged_words_) merge();
  }

  /// One record for each label, in order of id.
  [[nodiscard]] CLESPAN_HOST_CONTROL const std::vector<std::uint32_t>& records() {
    if (records_.size() > merged_words_) merge();
    return records_;
  }

 private:
  static constexpr std::size_t least_key = 6;
  static constexpr std::size_t greatest_key = 7;
  static constexpr std::size_t to_low_word = 2;
  static constexpr std::size_t has_nan = 10;

  static std::uint32_t* append(std::vector<std::uint32_t>& list, const std::uint32_t* words,
                               std::size_t count) {
    list.resize(list.size() + count);
    return std::copy_n(words, count, list.data() + (list.size() - count)) - count;
  }

  /// Both sums are of three words.
  static void add_multiple(std::uint32_t* sum, const std::uint32_t* other, std::uint32_t factor) {
    std::uint64_t carry = 0;
    for (std::size_t word = 0; word < 3; ++word) {
      carry += sum[word] + (std::uint64_t{other[word]} * factor);
      sum[word] = static_cast<std::uint32_t>(carry);
      carry >>= 32U;
    }
  }

  [[nodiscard]] std::size_t first_product() const { return 4 + (4 * format_.limbs()); }
  [[nodiscard]] std::uint32_t* extremes(std::uint32_t* record) const {
    return record + (3 * format_.sums());
  }

  static wide_integer get(const std::uint32_t* record, std::size_t field, std::size_t limbs = 1,
                          std::size_t step = 1) {
    return label_record_format::sum_at<wide_integer>(record, field, limbs, step);
  }

  /// The reverse of get(): 16 bits for each limb, and the rest for the last.
  CLESPAN_HOST_CONTROL static void set(std::uint32_t* record, std::size_t field, wide_integer value,
                                       std::size_t limbs = 1, std::size_t step = 1) {
    for (; limbs > 1; --limbs, field += step, value = value >> 16) {
      set(record, field, wide_integer(value.word(0) & 0xffffU));
    }
    for (std::size_t word = 0; word < 3; ++word) record[(3 * field) + word] = value.word(word);
  }

  CLESPAN_HOST_CONTROL void merge() {
    const std::size_t words = format_.words();
    const auto label_of = [&](std::size_t index) { return records_[((index + 1) * words) - 1]; };
    const auto before = [&](std::size_t a, std::size_t b) { return label_of(a) < label_of(b); };
    std::vector<std::uint32_t> merged;
    merged.reserve(records_.size());
    for (const std::size_t index : sorted_positions(records_.size() / words, before)) {
      std::uint32_t* record = &records_[index * words];
      if (!merged.empty() && merged.back() == label_of(index)) {
        add_record(&merged[merged.size() - words], record);
      } else {
        append(merged, record, words);
      }
    }
    records_ = std::move(merged);
    merged_words_ = records_.size();
  }

  CLESPAN_HOST_CONTROL void add_record(std::uint32_t* total, std::uint32_t* part) const {
    std::uint32_t* own = extremes(total);
    const std::uint32_t* other = extremes(part);
    if (is_real_) {
      const int finer = format_.fixed_point_shift(~own[least_key], own[greatest_key]) -
                        format_.fixed_point_shift(~other[least_key], other[greatest_key]);
      if (finer > 0) coarsen(total, static_cast<std::size_t>(finer));
      if (finer < 0) coarsen(part, static_cast<std::size_t>(-finer));
    }
    for (std::size_t field = 0; field < format_.sums(); ++field) {
      add_multiple(total + (3 * field), part + (3 * field), 1);
    }
    if (format_.surveyed()) {
      for (const std::size_t high : {least_key, greatest_key}) {
        const std::size_t low = high + to_low_word;
        if (other[high] == own[high] ? other[low] > own[low] : other[high] > own[high]) {
          own[low] = other[low];
        }
      }
      own[has_nan] |= other[has_nan];
    }
    for (std::size_t i = 0; i <= greatest_key; ++i) own[i] = (std::max)(own[i], other[i]);
  }

  /// Divides real intensities by 2^bits. A record holds them with an offset, which has to stay.
  CLESPAN_HOST_CONTROL void coarsen(std::uint32_t* record, std::size_t bits) const {
    const wide_integer offset(std::uint64_t{1} << 63U);
    const std::size_t limbs = format_.limbs();
    const wide_integer offsets = offset * get(record, 0);
    const wide_integer sum = get(record, 4, limbs, 4) - offsets;
    const auto offset_in_squares = [&](const wide_integer& of) {
      return offset * (of + of + offsets);
    };
    const wide_integer squares =
        get(record, first_product(), (2 * limbs) - 1) - offset_in_squares(sum);
    set(record, first_product(), (squares >> (2 * bits)) + offset_in_squares(sum >> bits),
        (2 * limbs) - 1);
    for (std::size_t weight = 0; weight < 4; ++weight) {
      const wide_integer added = offset * get(record, weight);
      set(record, 4 + weight, ((get(record, 4 + weight, limbs, 4) - added) >> bits) + added, limbs,
          4);
    }
  }

  label_record_format format_;
  bool is_real_;
  std::vector<std::uint32_t> records_;
  std::size_t merged_words_ = 0;
};

}  // namespace clespan::detail
