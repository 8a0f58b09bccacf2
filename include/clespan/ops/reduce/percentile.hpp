#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <clespan/base/light_vector.hpp>
#include <clespan/ops/reduce/histogram.hpp>

namespace clespan {
namespace detail {

/// Finds the pixel of a given rank in a plain buffer, one byte of its key at a time.
class radix_selection {
 public:
  CLESPAN_HOST_CONTROL radix_selection(const operation& op, const array_ref& src)
      : op_(&op), src_(&src), steps_(src.pixel_bytes()) {
    count(0, 0);
  }

  /// The number of pixels that are not NaN.
  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t total = 0;
    for (const std::uint64_t pixels : steps_[0].counts) total += pixels;
    return total;
  }

  /// Neighbouring ranks mostly share their steps, which are then not repeated.
  CLESPAN_HOST_CONTROL double value_at(std::uint64_t rank) {
    std::uint64_t key = 0;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].counts.empty() || steps_[step].prefix != key) count(step, key);
      std::uint64_t digit = 0;
      while (digit < 255 && rank >= steps_[step].counts[digit])
        rank -= steps_[step].counts[digit++];
      key |= digit << shift(step);
    }
    return value_of(key);
  }

 private:
  struct digits {
    std::uint64_t prefix = 0;
    std::vector<std::uint64_t> counts;
  };

  [[nodiscard]] std::size_t shift(std::size_t step) const { return 8 * (steps_.size() - 1 - step); }

  CLESPAN_HOST_CONTROL void count(std::size_t step, std::uint64_t prefix) {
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

  /// The inverse of select.cl's key_of().
  [[nodiscard]] double value_of(std::uint64_t key) const {
    const pixel_facts& type = facts(src_->type);
    const std::uint64_t sign = std::uint64_t{128} << shift(0);
    if (!type.is_signed) return static_cast<double>(key);
    if (!type.is_real) return static_cast<double>(static_cast<std::int64_t>(key - sign));
    const std::uint64_t bits = key >= sign ? key - sign : ~key;
    return type.bytes == 8 ? std::bit_cast<double>(bits)
                           : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }

  const operation* op_;
  const array_ref* src_;
  light_vector<digits> steps_;
};

CLESPAN_HOST_CONTROL inline double percentile(const array_ref& src, double percent) {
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

}  // namespace detail

/// The value at place `percent * (n - 1) / 100` of the sorted pixels, interpolated linearly between
/// two of them as by NumPy. NaN is skipped, unless there is nothing else. Throws argument_error
/// unless `percent` is from 0 to 100, and shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] double percentile(const Src& src, double percent = 50) {
  return detail::percentile(detail::ref_of(src), percent);
}

}  // namespace clespan
