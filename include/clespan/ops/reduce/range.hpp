#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include <clespan/kernels/reduce.hpp>
#include <clespan/launch/operation.hpp>

namespace clespan {
namespace detail {

/// Enough work-groups to fill the device, each with a share that a 32-bit counter can count.
inline std::size_t reduction_groups(const operation& op, std::size_t pixels) {
  const std::size_t useful = divide_up(pixels, std::size_t{1} << 14U);
  const std::size_t needed = divide_up(pixels, std::size_t{1} << 31U);
  return (std::max)(needed, (std::min)(useful, op.device().info.compute_units * 16));
}

/// The least and greatest pixel of each share of `src`, in turn.
CLESPAN_HOST_CONTROL inline array_ref partial_ranges(const operation& op, const array_ref& src,
                                                     const argument& lowest,
                                                     const argument& highest) {
  macros definitions;
  definitions.type("SRC", src.type);
  compiled_program& program = op.build({&kernels::visit_cl, &kernels::range_cl}, definitions);
  const std::size_t groups = reduction_groups(op, src.size());
  array_ref ranges = op.temporary(src.type, {2 * groups});
  op.run(program, "find_range", groups,
         {reads(src), std::uint64_t{src.size()}, lowest, highest, writes(ranges)});
  return ranges;
}

template <class T>
struct pixel_range {
  T least;
  T greatest;

  [[nodiscard]] bool empty() const { return least > greatest; }
};

enum class infinities : std::uint8_t { count, are_skipped };

/// The range of a plain buffer, without NaN.
template <class T>
pixel_range<T> range_of(const operation& op, const array_ref& src, infinities rule) {
  using limits = std::numeric_limits<T>;
  pixel_range<T> range{(limits::max)(), limits::lowest()};
  if constexpr (limits::has_infinity) {
    if (rule == infinities::count) range = {limits::infinity(), -limits::infinity()};
  }
  if (src.size() == 0) return range;
  const auto parts = download<T>(op.line(), partial_ranges(op, src, range.greatest, range.least));
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    range.least = (std::min)(range.least, parts[i]);
    range.greatest = (std::max)(range.greatest, parts[i + 1]);
  }
  return range;
}

template <class T>
pixel_range<T> range_of_all_pixels(std::string_view name, const array_ref& src) {
  if (src.size() == 0) fail<shape_error>({name, ": src of shape ", src.extents, " has no pixels"});
  const operation op(name, src);
  const auto range = range_of<T>(op, op.input("src", src), infinities::count);
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  return range.empty() ? pixel_range<T>{nan, nan} : range;
}

}  // namespace detail

/// The least pixel, in the array's own type. NaN is skipped, unless there is nothing else.
/// Throws shape_error if there are no pixels.
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> minimum_of_all_pixels(const Src& src) {
  return detail::range_of_all_pixels<detail::pixel_of<Src>>("minimum_of_all_pixels",
                                                            detail::ref_of(src))
      .least;
}

/// The greatest pixel, by the same rules as minimum_of_all_pixels().
template <readable Src>
[[nodiscard]] detail::pixel_of<Src> maximum_of_all_pixels(const Src& src) {
  return detail::range_of_all_pixels<detail::pixel_of<Src>>("maximum_of_all_pixels",
                                                            detail::ref_of(src))
      .greatest;
}

}  // namespace clespan
