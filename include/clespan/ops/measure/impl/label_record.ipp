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
  return ((0x1p32 * word[1]) + word[0]) + (0x1p64 * word[2]);
}

CLESPAN_DECL void label_record_format::read_geometry(const std::uint32_t* record,
                                                     label_statistics<3>& row) const {
  const std::uint32_t* extreme = record + (3 * sums());
  row.label = label(record);
  row.area = area(record);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    row.bbox_min[2 - axis] = ~extreme[axis];
    row.bbox_max[2 - axis] = extreme[3 + axis];
    row.centroid[2 - axis] = real_sum_at(record, 1 + axis) / static_cast<double>(row.area);
  }
}

CLESPAN_DECL label_record_format::intensity_sums label_record_format::sums_of_any(
    const std::uint32_t* record) const {
  const wide_integer offset(of_.is_real ? std::uint64_t{1} << 63U : sign_);
  const wide_integer count(area(record));
  const wide_integer sum = wide_sum_at(record, 4, limbs_, 4);
  const wide_integer squares = wide_sum_at(record, 4 + (4 * limbs_), (2 * limbs_) - 1, 1);
  const auto moment = [&](std::size_t axis) {
    return static_cast<double>(wide_sum_at(record, 7 - axis, limbs_, 4) -
                               (offset * wide_sum_at(record, 3 - axis, 1, 1)));
  };
  return {static_cast<double>(sum - (offset * count)),
          static_cast<double>((count * squares) - (sum * sum)),
          {moment(0), moment(1), moment(2)}};
}

/// The sum of `columns`, each of which is worth 2^16 times the one before.
template <std::size_t Count>
double sum_of_columns(std::array<std::int64_t, Count> columns) {
  for (std::size_t k = 0; k + 1 < Count; ++k) {
    columns[k + 1] += columns[k] >> 16U;
    columns[k] &= 0xffff;
  }
  double value = 0;
  for (std::size_t k = Count; k-- > 0;) value = (value * 0x1p16) + static_cast<double>(columns[k]);
  return value;
}

template <std::size_t Limbs>
label_record_format::intensity_sums label_record_format::sums_of_few(
    const std::uint32_t* record) const {
  const auto field = [record](std::size_t number) { return sum_at<std::int64_t>(record, number); };
  const auto top_offset =
      static_cast<std::int64_t>(of_.is_real ? 0x8000 : sign_ >> (16 * (Limbs - 1)));
  const auto weighted = [&](std::size_t weight) {  // 0 for none, else 1 more than the axis from x
    std::array<std::int64_t, Limbs> columns{};
    for (std::size_t i = 0; i < Limbs; ++i) columns[i] = field(4 + (4 * i) + weight);
    columns.back() -= top_offset * field(weight);
    return sum_of_columns(columns);
  };
  std::array<std::int64_t, (2 * Limbs) - 1> spread{};
  for (std::size_t k = 0; k < spread.size(); ++k) spread[k] = field(0) * field(4 + (4 * Limbs) + k);
  for (std::size_t i = 0; i < Limbs; ++i) {
    for (std::size_t j = 0; j < Limbs; ++j)
      spread[i + j] -= field(4 + (4 * i)) * field(4 + (4 * j));
  }
  return {weighted(0), sum_of_columns(spread), {weighted(3), weighted(2), weighted(1)}};
}

CLESPAN_DECL std::array<double, 3> label_record_format::read_row(const std::uint32_t* record,
                                                                 label_statistics<3>& row) const {
  read_geometry(record, row);
  const std::uint32_t* extreme = record + (3 * sums());
  const std::uint32_t least = ~extreme[6];
  const std::uint32_t greatest = extreme[7];
  row.min_intensity = intensity_of(of_.bytes == 8 ? join(least, ~extreme[8]) : least);
  row.max_intensity = intensity_of(of_.bytes == 8 ? join(greatest, extreme[9]) : greatest);

  constexpr std::uint64_t few_pixels = 1U << 14U;
  const auto [sum, spread, moments] = row.area >= few_pixels ? sums_of_any(record)
                                      : limbs_ == 1          ? sums_of_few<1>(record)
                                      : limbs_ == 2          ? sums_of_few<2>(record)
                                                             : sums_of_few<4>(record);
  const auto count = static_cast<double>(row.area);
  row.sum_intensity = sum;
  row.mean_intensity = sum / count;
  row.standard_deviation_intensity = std::sqrt(spread) / count;
  for (std::size_t axis = 0; axis < 3; ++axis)
    row.mass_center[axis] = sum == 0 ? nan : moments[axis] / sum;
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
  // In two factors, since the shift may exceed every exponent.
  const auto power_of_two = [](int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52U);
  };
  for (double* value :
       {&row.sum_intensity, &row.mean_intensity, &row.standard_deviation_intensity}) {
    *value = *value * power_of_two(-shift / 2) * power_of_two((shift / 2) - shift);
  }
}

}  // namespace clespan::detail
