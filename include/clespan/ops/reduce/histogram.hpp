#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/engines/binning.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/reduce/range.hpp>

namespace clespan {

/// The centres of a histogram's first and last bin. One that is left out is the image's own least
/// or greatest finite pixel.
struct histogram_options {
  std::optional<double> minimum_intensity = std::nullopt;
  std::optional<double> maximum_intensity = std::nullopt;
};

namespace detail {

/// Enough work-groups to fill the device, each with a share that a 32-bit counter can count.
std::size_t reduction_groups(const operation& op, std::size_t pixels, std::size_t per_unit = 16);

/// A binning without its pixel type.
struct bin_layout {
  std::size_t bins;
  array_ref edges;
  argument base;
  argument top;
  long double scale;
  long double offset;
};

array_ref count_bins(const operation& op, const array_ref& src, const bin_layout& layout);

/// The 64-bit counts of a plain buffer.
template <class T>
array_ref count_bins(const operation& op, const array_ref& src, const binning<T>& bins) {
  return count_bins(op, src,
                    bin_layout{bins.bins(), upload(op.line(), bins.edges(), op.name()), bins.base(),
                               bins.top(), bins.scale(), bins.offset()});
}

/// The pixels, with NaN in place of infinities.
term finite_values(const array_ref& src);

template <class T>
pixel_range<T> finite_range_of(const operation& op, const array_ref& src) {
  if (src.size() == 0) return {0, 0};
  const auto range = range_of<T>(op, finite_values(src));
  return range.empty() ? pixel_range<T>{0, 0} : range;
}

std::size_t checked_bins(std::int64_t bins);

template <class T>
binning<T> choose_binning(function_ref<pixel_range<T>()> finite_range, std::size_t bins,
                          const histogram_options& options) {
  const auto& [minimum, maximum] = options;
  const auto own = minimum && maximum ? pixel_range<T>{} : finite_range();
  if (!minimum && !maximum) return binning<T>::between_pixels(own.least, own.greatest, bins);
  const double least =
      minimum.value_or((std::min)(static_cast<double>(own.least), maximum.value_or(0)));
  const double greatest = maximum.value_or((std::max)(static_cast<double>(own.greatest), least));
  if (!std::isfinite(least) || !std::isfinite(greatest) || least > greatest) {
    fail<argument_error>({"histogram: minimum_intensity ", least, " and maximum_intensity ",
                          greatest, " must be finite and in order"});
  }
  return binning<T>::between_numbers(least, greatest, bins);
}

}  // namespace detail

/// Counts pixels into `num_bins` bins whose centres run evenly from the minimum to the maximum, so
/// the two end bins are half as wide. A pixel goes to the nearest centre, or the upper of two;
/// pixels beyond the ends count in the end bins, and NaN nowhere. A flat image fills the first bin.
/// Throws shape_error unless `dst` has `num_bins` entries.
template <readable Src, writable Dst>
void histogram(const Src& src, Dst&& dst, std::int64_t num_bins,
               const histogram_options& options = {}) {
  static_assert(detail::rank_of<Dst> == 1, "clespan: a histogram has one axis");
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("histogram", out);
  const std::size_t bins = detail::checked_bins(num_bins);
  detail::require_shape(op.name(), "dst", out.extents, {bins});
  const detail::array_ref in = op.input("src", detail::ref_of(src));
  using value = detail::pixel_of<Src>;
  const auto centres = detail::choose_binning<value>(
      [&] { return detail::finite_range_of<value>(op, in); }, bins, options);
  detail::convert_pixels(op, detail::count_bins(op, in, centres), out,
                         detail::rounding::toward_zero);
}

/// As above, with as many bins as `dst` has entries.
template <readable Src, writable Dst>
void histogram(const Src& src, Dst&& dst, const histogram_options& options = {}) {
  clespan::histogram(src, dst, static_cast<std::int64_t>(dst.size()), options);
}

/// As above, into a new array of 64-bit counts.
template <readable Src>
[[nodiscard]] auto histogram(const Src& src, std::int64_t num_bins = 256,
                             const histogram_options& options = {}) {
  auto dst = detail::create_result<std::uint64_t, 1>("histogram", detail::term_of(src).anchor(),
                                                     {detail::checked_bins(num_bins)});
  clespan::histogram(src, dst, num_bins, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/histogram.ipp>
#endif
