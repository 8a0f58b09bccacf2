#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/tiles/whole/label_totals.hpp>

namespace clespan::detail {

CLESPAN_DECL void label_totals::move_to(const dims& origin, const std::uint32_t* measured,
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

CLESPAN_DECL void label_totals::add(const std::vector<std::uint32_t>& records) {
  append(records_, records.data(), records.size());
  if (records_.size() > 2 * merged_words_) merge();
}

CLESPAN_DECL const std::vector<std::uint32_t>& label_totals::records() {
  if (records_.size() > merged_words_) merge();
  return records_;
}

CLESPAN_DECL std::uint32_t* label_totals::append(std::vector<std::uint32_t>& list,
                                                 const std::uint32_t* words, std::size_t count) {
  list.resize(list.size() + count);
  return std::copy_n(words, count, list.data() + (list.size() - count)) - count;
}

CLESPAN_DECL void label_totals::add_multiple(std::uint32_t* sum, const std::uint32_t* other,
                                             std::uint32_t factor) {
  std::uint64_t carry = 0;
  for (std::size_t word = 0; word < 3; ++word) {
    carry += sum[word] + (std::uint64_t{other[word]} * factor);
    sum[word] = static_cast<std::uint32_t>(carry);
    carry >>= 32U;
  }
}

CLESPAN_DECL void label_totals::set(std::uint32_t* record, std::size_t field, wide_integer value,
                                    std::size_t limbs, std::size_t step) {
  for (; limbs > 1; --limbs, field += step, value = value >> 16) {
    set(record, field, wide_integer(value.word(0) & 0xffffU));
  }
  for (std::size_t word = 0; word < 3; ++word) record[(3 * field) + word] = value.word(word);
}

CLESPAN_DECL void label_totals::merge() {
  const std::size_t words = format_.words();
  const auto label_of = [&](std::size_t index) { return records_[((index + 1) * words) - 1]; };
  std::vector<std::pair<std::uint32_t, std::size_t>> order(records_.size() / words);
  for (std::size_t index = 0; index < order.size(); ++index)
    order[index] = {label_of(index), index};
  std::sort(order.begin(), order.end());
  std::vector<std::uint32_t> merged;
  merged.reserve(records_.size());
  for (const auto& [label, index] : order) {
    std::uint32_t* record = &records_[index * words];
    if (!merged.empty() && merged.back() == label) {
      add_record(&merged[merged.size() - words], record);
    } else {
      append(merged, record, words);
    }
  }
  records_ = std::move(merged);
  merged_words_ = records_.size();
}

CLESPAN_DECL void label_totals::add_record(std::uint32_t* total, std::uint32_t* part) const {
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

CLESPAN_DECL void label_totals::coarsen(std::uint32_t* record, std::size_t bits) const {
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

}  // namespace clespan::detail
