#pragma once

#include <cstdint>
#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The centres of a histogram's first and last bin. One that is left out is the image's own least
/// or greatest finite pixel.
struct histogram_options {
  std::optional<double> minimum_intensity = std::nullopt;
  std::optional<double> maximum_intensity = std::nullopt;
};

namespace detail {
void histogram(call& call, std::int64_t num_bins, const histogram_options& options);
}  // namespace detail

/// Counts pixels into `num_bins` bins whose centres run evenly from the minimum to the maximum, so
/// the two end bins are half as wide. A pixel goes to the nearest centre, or the upper of two;
/// pixels beyond the ends count in the end bins, and NaN nowhere. A flat image fills the first bin.
/// The counts are 64-bit.
template <readable Src>
[[nodiscard]] auto histogram(const Src& src, whole<std::int64_t> num_bins = 256,
                             const histogram_options& options = {}) {
  return detail::run_operation("histogram", detail::new_array(), detail::returns<std::uint64_t, 1>,
                               detail::histogram, src, num_bins, options);
}

/// As above, into `dst`. Throws shape_error unless that has `num_bins` entries.
template <readable Src, writable Dst>
void histogram(const Src& src, Dst&& dst, whole<std::int64_t> num_bins,
               const histogram_options& options = {}) {
  detail::run_operation("histogram", dst, detail::returns<std::uint64_t, 1>, detail::histogram, src,
                        num_bins, options);
}

/// As above, with as many bins as `dst` has entries.
template <readable Src, writable Dst>
void histogram(const Src& src, Dst&& dst, const histogram_options& options = {}) {
  clespan::histogram(src, dst, dst.size(), options);
}
CLESPAN_EXPLAIN_MISTAKES(histogram);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/histogram.ipp>
#endif
