#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/host_values.hpp>

namespace clespan::detail {

CLESPAN_DECL term upload_bits(const operation& op, const std::vector<std::uint64_t>& bits,
                              pixel_type type) {
  array_ref words = upload(op.line(), bits, op.name());
  if (facts(type).bytes < 8) {
    return formula(type, is_real(type) ? "as_float((uint)a)" : "a", {words});
  }
  words.type = type;
  return words;
}

CLESPAN_DECL term upload_numbers(const operation& op, const std::vector<double>& numbers,
                                 pixel_type type, rounding mode) {
  const auto whole = [mode](double number) {
    return mode == rounding::to_nearest ? std::nearbyint(number) : number;
  };
  if (!is_real(type) && type != pixel_type::uint64) type = pixel_type::int64;
  std::vector<std::uint64_t> bits(numbers.size());
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (type == pixel_type::float32) {
      bits[i] = std::bit_cast<std::uint32_t>(static_cast<float>(numbers[i]));
    } else if (type == pixel_type::float64) {
      bits[i] = std::bit_cast<std::uint64_t>(numbers[i]);
    } else if (type == pixel_type::uint64) {
      bits[i] = convert_pixel<std::uint64_t>(whole(numbers[i]));
    } else {
      bits[i] = static_cast<std::uint64_t>(convert_pixel<std::int64_t>(whole(numbers[i])));
    }
  }
  return upload_bits(op, bits, type);
}

}  // namespace clespan::detail
