#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <clespan/ops/reduce/percentile.hpp>

namespace clespan::detail {

CLESPAN_DECL radix_selection::radix_selection(const operation& op, const array_ref& src)
    : op_(&op), src_(&src), steps_(src.pixel_bytes()) {
  count(0, 0);
}

CLESPAN_DECL std::uint64_t radix_selection::size() const {
  std::uint64_t total = 0;
  for (const std::uint64_t pixels : steps_[0].counts) total += pixels;
  return total;
}

CLESPAN_DECL double radix_selection::value_at(std::uint64_t rank) {
  std::uint64_t key = 0;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    if (steps_[step].counts.empty() || steps_[step].prefix != key) count(step, key);
    std::uint64_t digit = 0;
    while (digit < 255 && rank >= steps_[step].counts[digit]) rank -= steps_[step].counts[digit++];
    key |= digit << shift(step);
  }
  return value_of(key);
}

CLESPAN_DECL void radix_selection::count(std::size_t step, std::uint64_t prefix) {
  macros definitions;
  definitions.type("SRC", src_->type);
  const array_ref counts = op_->zeros(pixel_type::uint64, 256);
  const std::uint64_t known = ~std::uint64_t{255} << shift(step);
  op_->run(op_->build({&kernels::visit_cl, &kernels::select_cl}, definitions), "count_digits",
           reduction_groups(*op_, src_->size()),
           {reads(*src_), std::uint64_t{src_->size()}, prefix, known,
            static_cast<cl_int>(shift(step)), writes(counts)});
  steps_[step] = {prefix, download<std::uint64_t>(op_->line(), counts)};
}

CLESPAN_DECL double radix_selection::value_of(std::uint64_t key) const {
  const pixel_facts& type = facts(src_->type);
  const std::uint64_t sign = std::uint64_t{128} << shift(0);
  if (!type.is_signed) return static_cast<double>(key);
  if (!type.is_real) return static_cast<double>(static_cast<std::int64_t>(key - sign));
  const std::uint64_t bits = key >= sign ? key - sign : ~key;
  return type.bytes == 8 ? std::bit_cast<double>(bits)
                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

CLESPAN_DECL double percentile(const array_ref& src, double percent) {
  const operation op("percentile", src);
  if (std::isnan(percent) || percent < 0 || percent > 100) {
    fail<argument_error>({"percentile: percent is ", percent, ", but must be from 0 to 100"});
  }
  require_pixels(op, src.extents);
  const array_ref in = op.input("src", src);
  radix_selection sorted(op, in);
  if (sorted.size() == 0) return std::numeric_limits<double>::quiet_NaN();
  const double place = percent * static_cast<double>(sorted.size() - 1) / 100;
  const auto rank = static_cast<std::uint64_t>(place);
  const double fraction = place - static_cast<double>(rank);
  const double lower = sorted.value_at(rank);
  if (fraction == 0) return lower;
  const double upper = sorted.value_at((std::min)(rank + 1, sorted.size() - 1));
  if (std::isinf(lower) || std::isinf(upper)) return lower + upper;
  return std::lerp(lower, upper, fraction);
}

}  // namespace clespan::detail
