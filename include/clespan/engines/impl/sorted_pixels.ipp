#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <clespan/engines/pixel_keys.hpp>
#include <clespan/engines/reduction.hpp>
#include <clespan/engines/sorted_pixels.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_percent(double percent) {
  if (std::isnan(percent) || percent < 0 || percent > 100) {
    fail<argument_error>({"percentile: percent is ", percent, ", but must be from 0 to 100"});
  }
}

CLESPAN_DECL sorted_pixels::sorted_pixels(image_parts image)
    : image_(std::move(image)), steps_(facts(image_.type).bytes) {
  if (image_.size > 0) count(0, 0);
}

CLESPAN_DECL std::uint64_t sorted_pixels::size() const {
  std::uint64_t total = 0;
  for (const std::uint64_t pixels : steps_[0].counts) total += pixels;
  return total;
}

CLESPAN_DECL scalar sorted_pixels::at(std::uint64_t rank) {
  std::uint64_t key = 0;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    if (steps_[step].counts.empty() || steps_[step].prefix != key) count(step, key);
    std::uint64_t digit = 0;
    while (digit < 255 && rank >= steps_[step].counts[digit]) rank -= steps_[step].counts[digit++];
    key |= digit << shift(step);
  }
  return value_of_key(image_.type, key);
}

CLESPAN_DECL double sorted_pixels::percentile(double percent) {
  if (size() == 0) return std::numeric_limits<double>::quiet_NaN();
  const double place = percent * static_cast<double>(size() - 1) / 100;
  const auto rank = static_cast<std::uint64_t>(place);
  const double fraction = place - static_cast<double>(rank);
  const double lower = at(rank).real;
  if (fraction == 0) return lower;
  const double upper = at((std::min)(rank + 1, size() - 1)).real;
  if (std::isinf(lower) || std::isinf(upper)) return lower + upper;
  return std::lerp(lower, upper, fraction);
}

CLESPAN_DECL void sorted_pixels::count(std::size_t step, std::uint64_t prefix) {
  const std::uint64_t known = ~std::uint64_t{255} << shift(step);
  const auto count_digits = [&](const operation& op, const array_ref& src) {
    array_ref counts = op.zeros(pixel_type::uint64, 256);
    op.run(op.build({&kernels::keys_cl, &kernels::visit_cl, &kernels::select_cl},
                    macros().type("SRC", src.type)),
           "count_digits", counting_groups(src.size(), op.tuning().filling_groups),
           {reads(src), std::uint64_t{src.size()}, prefix, known, static_cast<cl_int>(shift(step)),
            writes(counts)});
    return counts;
  };
  steps_[step] = {prefix, image_.count(256, count_digits)};
}

}  // namespace clespan::detail
