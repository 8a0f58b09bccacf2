#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace clespan::detail {

/// A signed 256-bit integer: enough for a count times a sum of squared 64-bit intensities.
/// It runs for every object, so it is inline and optimised for speed in both modes.
class wide_integer {
 public:
  explicit wide_integer(std::uint64_t value = 0)
      : words_{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32U)} {}

  /// The sum of `columns`, each of which is worth 2^32 times the one before.
  explicit wide_integer(const std::array<std::uint64_t, 8>& columns);

  friend wide_integer operator+(const wide_integer& a, const wide_integer& b) {
    return add(a, b, 0);
  }

  friend wide_integer operator-(const wide_integer& a, const wide_integer& b) {
    return add(a, b, ~0U);
  }

  friend wide_integer operator*(const wide_integer& a, const wide_integer& b) {
    wide_integer product;
    for (std::size_t i = 0; i < count; ++i) {
      if (a.words_[i] == 0) continue;
      std::uint64_t carry = 0;
      for (std::size_t j = 0; i + j < count; ++j) {
        carry += product.words_[i + j] + (std::uint64_t{a.words_[i]} * b.words_[j]);
        product.words_[i + j] = static_cast<std::uint32_t>(carry);
        carry >>= 32U;
      }
    }
    return product;
  }

  /// Divides by 2^bits, rounding down.
  friend wide_integer operator>>(const wide_integer& a, std::size_t bits) {
    wide_integer quotient;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t from = i + (bits / 32);
      const std::uint64_t pair = (std::uint64_t{a.word(from + 1)} << 32U) | a.word(from);
      quotient.words_[i] = static_cast<std::uint32_t>(pair >> (bits % 32));
    }
    return quotient;
  }

  /// 32 of its bits, from the lowest on; the sign goes on for ever.
  [[nodiscard]] std::uint32_t word(std::size_t index) const {
    return index < count ? words_[index] : 0U - (words_.back() >> 31U);
  }

  explicit operator double() const;

 private:
  static constexpr std::size_t count = 8;

  static wide_integer add(const wide_integer& a, const wide_integer& b, std::uint32_t flip);

  std::array<std::uint32_t, count> words_;  // the lowest first
};

inline wide_integer::wide_integer(const std::array<std::uint64_t, 8>& columns) : words_{} {
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < count; ++i) {
    carry += columns[i];
    words_[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32U;
  }
}

inline wide_integer::operator double() const {
  const bool negative = word(count) != 0;
  const wide_integer magnitude = negative ? wide_integer() - *this : *this;
  double value = 0;
  for (std::size_t i = count; i-- > 0;) value = (value * 0x1p32) + magnitude.words_[i];
  return negative ? -value : value;
}

// A `flip` of all ones subtracts.
inline wide_integer wide_integer::add(const wide_integer& a, const wide_integer& b,
                                      std::uint32_t flip) {
  wide_integer sum;
  std::uint64_t carry = flip & 1U;
  for (std::size_t i = 0; i < count; ++i) {
    carry += std::uint64_t{a.words_[i]} + (b.words_[i] ^ flip);
    sum.words_[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32U;
  }
  return sum;
}

}  // namespace clespan::detail
