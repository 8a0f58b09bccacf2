#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <clespan/base/config.hpp>
#include <clespan/base/pixel.hpp>
#include <clespan/ops/measure/impl/wide_integer.hpp>
#include <clespan/ops/measure/label_statistics.hpp>

namespace clespan::detail {

/// Reads the records of integer sums that kernels/measure/statistics.cl describes and fills.
class label_record_format {
 public:
  explicit label_record_format(pixel_type intensity)
      : of_(facts(intensity)),
        limbs_(of_.is_real ? 4 : (of_.bytes + 1) / 2),
        sign_(of_.is_signed ? std::uint64_t{1} << ((8 * of_.bytes) - 1) : 0) {}

  [[nodiscard]] std::size_t limbs() const { return limbs_; }
  [[nodiscard]] bool surveyed() const { return limbs_ == 4; }
  [[nodiscard]] std::size_t sums() const { return 3 + (6 * limbs_); }
  [[nodiscard]] std::size_t extremes() const { return surveyed() ? 11 : 8; }
  [[nodiscard]] std::size_t words() const { return (3 * sums()) + extremes() + 1; }

  [[nodiscard]] static std::uint64_t area(const std::uint32_t* record) {
    return join(record[1], record[0]);
  }

  [[nodiscard]] std::uint32_t label(const std::uint32_t* record) const {
    return record[words() - 1];
  }

  /// One sum of three words, which is exact up to 2^53.
  [[nodiscard]] static double real_sum_at(const std::uint32_t* record, std::size_t field);

  /// What needs no intensity, of a record with at least one pixel.
  void read_geometry(const std::uint32_t* record, label_statistics<3>& row) const;

  /// Fills a row, and returns the sums of intensity times position, still in fixed point.
  std::array<double, 3> read_row(const std::uint32_t* record, label_statistics<3>& row) const;

  /// The row of a record with at least one pixel.
  [[nodiscard]] label_statistics<3> read(const std::uint32_t* record) const;

  /// As read(), with the sums of positions too.
  void read_extended(const std::uint32_t* record, extended_label_statistics<3>& row) const;

  /// Joins `count` sums that lie `step` fields apart and are each worth 2^16 times the one before.
  template <class Integer>
  static Integer sum_at(const std::uint32_t* record, std::size_t field, std::size_t count = 1,
                        std::size_t step = 1) {
    if constexpr (std::is_same_v<Integer, wide_integer>) {
      return wide_sum_at(record, field, count, step);
    } else {
      return static_cast<Integer>(join(record[(3 * field) + 1], record[3 * field]));
    }
  }

  /// The power of two that real intensities were multiplied by, given the high words of their keys.
  [[nodiscard]] int fixed_point_shift(std::uint32_t least, std::uint32_t greatest) const;

  /// The least or greatest intensity itself, in the low bits.
  [[nodiscard]] std::uint64_t extreme_bits(const std::uint32_t* record, bool greatest) const;

 private:
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();

  static std::uint64_t join(std::uint32_t high, std::uint32_t low) {
    return (std::uint64_t{high} << 32U) | low;
  }

  static wide_integer wide_sum_at(const std::uint32_t* record, std::size_t field, std::size_t count,
                                  std::size_t step);

  [[nodiscard]] double intensity_of(std::uint64_t key) const;

  /// The exact sums of intensities, each as the nearest double or so.
  struct intensity_sums {
    double sum;
    double spread;  // the count times the sum of squares, less the square of the sum
    std::array<double, 3> moments;
  };

  [[nodiscard]] intensity_sums sums_of_any(const std::uint32_t* record) const;

  /// The same in 64-bit columns, for so few pixels that none overflows.
  template <std::size_t Limbs>
  [[nodiscard]] intensity_sums sums_of_few(const std::uint32_t* record) const;

  void undo_fixed_point(label_statistics<3>& row, std::uint32_t least, std::uint32_t greatest,
                        bool has_nan) const;

  pixel_facts of_;
  std::size_t limbs_;
  std::uint64_t sign_;  // what was added to make a key unsigned
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/label_record.ipp>
#endif
