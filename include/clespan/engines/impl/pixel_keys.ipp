#pragma once

#include <bit>
#include <cstdint>

#include <clespan/engines/pixel_keys.hpp>

namespace clespan::detail {

CLESPAN_DECL std::uint64_t sign_bit_of(pixel_type type) {
  return facts(type).is_signed ? std::uint64_t{1} << ((8 * facts(type).bytes) - 1) : 0;
}

CLESPAN_DECL std::uint64_t key_of_bits(pixel_type type, std::uint64_t bits) {
  const std::uint64_t sign = sign_bit_of(type);
  const std::uint64_t key = facts(type).is_real && bits >= sign ? ~bits : bits ^ sign;
  return key & (UINT64_MAX >> (64 - (8 * facts(type).bytes)));
}

CLESPAN_DECL std::uint64_t key_of(pixel_type type, const scalar& value) {
  if (!facts(type).is_real) return key_of_bits(type, value.floor.low);
  return key_of_bits(type, type == pixel_type::float64
                               ? std::bit_cast<std::uint64_t>(value.real)
                               : std::bit_cast<std::uint32_t>(static_cast<float>(value.real)));
}

CLESPAN_DECL scalar value_of_key(pixel_type type, std::uint64_t key) {
  const std::uint64_t sign = sign_bit_of(type);
  if (sign == 0) return key;
  if (!facts(type).is_real) return static_cast<std::int64_t>(key - sign);
  const std::uint64_t bits = key >= sign ? key - sign : ~key;
  if (type == pixel_type::float64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace clespan::detail
