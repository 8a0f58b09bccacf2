#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/measure/impl/label_record.hpp>

namespace clespan::detail {

CLESPAN_DECL double label_record_format::real_sum_at(const std::uint32_t* record,
                                                     std::size_t field) {
  const std::uint32_t* word = record + (3 * field);
  return static_cast<double>(join(word[1], word[0])) + (0x1p64 * word[2]);
}

CLESPAN_DECL void label_record_format::read_geometry(const std::uint32_t* record,
                                                     label_statistics<3>& row) const {
  const std::uint32_t* extreme = record + (3 * sums());
  row.label = record[words() - 1];
  row.area = area(record);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    row.bbox_min[2 - axis] = ~extreme[axis];
    row.bbox_max[2 - axis] = extreme[3 + axis];
    row.centroid[2 - axis] = real_sum_at(record, 1 + axis) / static_cast<double>(row.area);
  }
}

template <class Integer>
std::array<double, 3> label_record_format::read_sums(const std::uint32_t* record,
                                                     label_statistics<3>& row) const {
  const auto offset = static_cast<Integer>(of_.is_real ? std::uint64_t{1} << 63U : sign_);
  const auto count = static_cast<Integer>(row.area);
  const auto sum = sum_at<Integer>(record, 4, limbs_, 4);
  const auto squares = sum_at<Integer>(record, 4 + (4 * limbs_), (2 * limbs_) - 1);
  const auto area = static_cast<double>(row.area);
  row.sum_intensity = static_cast<double>(sum - (offset * count));
  row.mean_intensity = row.sum_intensity / area;
  row.standard_deviation_intensity =
      std::sqrt(static_cast<double>((count * squares) - (sum * sum))) / area;
  std::array<double, 3> moments{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto places = sum_at<Integer>(record, 3 - axis);
    moments[axis] =
        static_cast<double>(sum_at<Integer>(record, 7 - axis, limbs_, 4) - (offset * places));
    row.mass_center[axis] = row.sum_intensity == 0 ? nan : moments[axis] / row.sum_intensity;
  }
  return moments;
}

CLESPAN_DECL std::array<double, 3> label_record_format::read_row(const std::uint32_t* record,
                                                                 label_statistics<3>& row) const {
  read_geometry(record, row);
  const std::uint32_t* extreme = record + (3 * sums());
  const std::uint32_t least = ~extreme[6];
  const std::uint32_t greatest = extreme[7];
  row.min_intensity = intensity_of(of_.bytes == 8 ? join(least, ~extreme[8]) : least);
  row.max_intensity = intensity_of(of_.bytes == 8 ? join(greatest, extreme[9]) : greatest);

  constexpr std::uint64_t fits_64_bits = 1U << 15U;  // pixels of 16 bits: area * sum of squares
  const std::array<double, 3> moments = limbs_ == 1 && row.area < fits_64_bits
                                            ? read_sums<std::int64_t>(record, row)
                                            : read_sums<wide_integer>(record, row);
  if (of_.is_real) undo_fixed_point(row, least, greatest, extreme[10] != 0);
  return moments;
}

CLESPAN_DECL label_statistics<3> label_record_format::read(const std::uint32_t* record) const {
  label_statistics<3> row;
  read_row(record, row);
  return row;
}

CLESPAN_DECL void label_record_format::read_extended(const std::uint32_t* record,
                                                     extended_label_statistics<3>& row) const {
  const std::array<double, 3> moments = read_row(record, row);
  const std::uint32_t* extreme = record + (3 * sums());
  const int shift = of_.is_real ? fixed_point_shift(~extreme[6], extreme[7]) : 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    row.sum_position[axis] = real_sum_at(record, 3 - axis);
    row.sum_intensity_times_position[axis] =
        std::isfinite(row.sum_intensity) ? std::ldexp(moments[axis], -shift) : nan;
  }
}

CLESPAN_DECL int label_record_format::fixed_point_shift(std::uint32_t least,
                                                        std::uint32_t greatest) const {
  const std::uint32_t magnitude = (std::max)({least, ~least, greatest, ~greatest}) & 0x7fffffffU;
  return of_.bytes == 8 ? 1084 - static_cast<int>(magnitude >> 20U)
                        : 188 - static_cast<int>(magnitude >> 23U);
}

CLESPAN_DECL std::uint64_t label_record_format::extreme_bits(const std::uint32_t* record,
                                                             bool greatest) const {
  const std::uint32_t* extreme = record + (3 * sums());
  const std::uint32_t high = greatest ? extreme[7] : ~extreme[6];
  const std::uint64_t key = of_.bytes == 8 ? join(high, greatest ? extreme[9] : ~extreme[8]) : high;
  return of_.is_real && (key & sign_) == 0 ? ~key : key ^ sign_;
}

CLESPAN_DECL wide_integer label_record_format::wide_sum_at(const std::uint32_t* record,
                                                           std::size_t field, std::size_t count,
                                                           std::size_t step) {
  std::array<std::uint64_t, 8> columns{};
  for (std::size_t limb = 0; limb < count; ++limb) {
    const std::uint32_t* words = record + (3 * (field + (limb * step)));
    for (std::size_t k = 0; k < 3; ++k) {
      columns[(limb / 2) + k] += std::uint64_t{words[k]} << (16 * (limb % 2));
    }
  }
  return wide_integer(columns);
}

CLESPAN_DECL double label_record_format::intensity_of(std::uint64_t key) const {
  if (!of_.is_real) {
    return key >= sign_ ? static_cast<double>(key - sign_) : -static_cast<double>(sign_ - key);
  }
  const std::uint64_t bits = (key & sign_) != 0 ? key ^ sign_ : ~key;
  return of_.bytes == 8 ? std::bit_cast<double>(bits)
                        : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

CLESPAN_DECL void label_record_format::undo_fixed_point(label_statistics<3>& row,
                                                        std::uint32_t least, std::uint32_t greatest,
                                                        bool has_nan) const {
  if (has_nan || std::isinf(row.min_intensity) || std::isinf(row.max_intensity)) {
    row.sum_intensity = has_nan ? nan : row.min_intensity + row.max_intensity;
    row.mean_intensity = row.sum_intensity;
    row.standard_deviation_intensity = nan;
    row.mass_center.fill(nan);
    return;
  }
  const int shift = fixed_point_shift(least, greatest);
  for (double* value :
       {&row.sum_intensity, &row.mean_intensity, &row.standard_deviation_intensity}) {
    *value = std::ldexp(*value, -shift);
  }
}

}  // namespace clespan::detail
