#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/reduction.hpp>

namespace clespan::detail {

CLESPAN_DECL value_range range_of(const operation& op, const term& values) {
  const array_ref parts = reduction(op, values, statistic::range).ranges_of_parts();
  std::vector<std::uint64_t> words(divide_up(parts.bytes(), sizeof(std::uint64_t)));
  download_into(words.data(), op.line(), parts);
  const std::size_t width = 8 * parts.pixel_bytes();
  const auto key_at = [&](std::size_t i) {
    const std::uint64_t bits = words[i * width / 64] >> (i * width % 64);
    return key_of_bits(parts.type, bits & (UINT64_MAX >> (64 - width)));
  };
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;
  for (std::size_t i = 0, count = parts.size(); i < count; i += 2) {
    least = (std::min)(least, key_at(i));
    greatest = (std::max)(greatest, key_at(i + 1));
  }
  if (least > greatest) return {};
  return {value_of_key(parts.type, least), value_of_key(parts.type, greatest)};
}

CLESPAN_DECL term finite_values(const term& values) {
  return is_real(values.type()) ? formula(values.type(), "fabs(a) < INFINITY ? a : NAN", {values})
                                : values;
}

CLESPAN_DECL value_range finite_range_of(const operation& op, const term& values) {
  if (dense_bytes(values.extents(), 1) == 0) return {0, 0};
  const value_range range = range_of(op, finite_values(values));
  return range.empty() ? value_range{0, 0} : range;
}

}  // namespace clespan::detail
