#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/ops/reduce/histogram.hpp>

namespace clespan {
namespace detail {

/// Finds the pixel of a given rank in a plain buffer, one byte of its key at a time.
class radix_selection {
 public:
  radix_selection(const operation& op, const array_ref& src);

  /// The number of pixels that are not NaN.
  [[nodiscard]] std::uint64_t size() const;

  /// Neighbouring ranks mostly share their steps, which are then not repeated.
  double value_at(std::uint64_t rank);

 private:
  struct digits {
    std::uint64_t prefix = 0;
    std::vector<std::uint64_t> counts;
  };

  [[nodiscard]] std::size_t shift(std::size_t step) const { return 8 * (steps_.size() - 1 - step); }

  void count(std::size_t step, std::uint64_t prefix);

  /// The inverse of select.cl's key_of().
  [[nodiscard]] double value_of(std::uint64_t key) const;

  const operation* op_;
  const array_ref* src_;
  std::vector<digits> steps_;
};

double percentile(const array_ref& src, double percent);

}  // namespace detail

/// The value at place `percent * (n - 1) / 100` of the sorted pixels, interpolated linearly between
/// two of them as by NumPy. NaN is skipped, unless there is nothing else. Throws argument_error
/// unless `percent` is from 0 to 100, and shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] double percentile(const Src& src, double percent = 50) {
  return detail::percentile(detail::ref_of(src), percent);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/percentile.ipp>
#endif
