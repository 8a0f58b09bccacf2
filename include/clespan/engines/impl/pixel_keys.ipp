#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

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

CLESPAN_DECL std::uint64_t key_of_real(pixel_type type, double value) {
  const double plain = value == 0 ? 0 : value;
  return key_of_bits(type, type == pixel_type::float64
                               ? std::bit_cast<std::uint64_t>(plain)
                               : std::bit_cast<std::uint32_t>(static_cast<float>(plain)));
}

CLESPAN_DECL double real_of_key(pixel_type type, std::uint64_t key) {
  const std::uint64_t sign = sign_bit_of(type);
  const std::uint64_t bits = key >= sign ? key - sign : ~key;
  if (type == pixel_type::float64) return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

CLESPAN_DECL std::uint64_t key_of(pixel_type type, const scalar& value) {
  return facts(type).is_real ? key_of_real(type, value.real) : key_of_bits(type, value.floor.low);
}

CLESPAN_DECL scalar value_of_key(pixel_type type, std::uint64_t key) {
  if (facts(type).is_real) return real_of_key(type, key);
  if (facts(type).is_signed) return static_cast<std::int64_t>(key - sign_bit_of(type));
  return key;
}

CLESPAN_DECL double half_distance(pixel_type type, std::uint64_t from, std::uint64_t to) {
  if (!facts(type).is_real) return static_cast<double>(to - from) / 2;
  const double least = real_of_key(type, from);
  const double greatest = real_of_key(type, to);
  if (least == greatest) return 0;
  return (std::max)((greatest / 2) - (least / 2), std::numeric_limits<double>::denorm_min());
}

}  // namespace clespan::detail
