#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <clespan/ops/measure/wide_integer.hpp>

namespace clespan::detail {

CLESPAN_DECL wide_integer::wide_integer(const std::array<std::uint64_t, 8>& columns) : words_{} {
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < count; ++i) {
    carry += columns[i];
    words_[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32U;
  }
}

CLESPAN_DECL wide_integer::operator double() const {
  const bool negative = word(count) != 0;
  const wide_integer magnitude = negative ? wide_integer() - *this : *this;
  double value = 0;
  for (std::size_t i = count; i-- > 0;) value = (value * 0x1p32) + magnitude.words_[i];
  return negative ? -value : value;
}

// A `flip` of all ones subtracts.
CLESPAN_DECL wide_integer wide_integer::add(const wide_integer& a, const wide_integer& b,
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
