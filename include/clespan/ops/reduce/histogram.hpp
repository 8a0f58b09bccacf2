#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/ops/pointwise/map.hpp>
#include <clespan/ops/reduce/binning.hpp>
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
inline std::size_t reduction_groups(const operation& op, std::size_t pixels,
                                    std::size_t per_unit = 16) {
  const std::size_t useful = divide_up(pixels, std::size_t{1} << 14U);
  const std::size_t needed = divide_up(pixels, std::size_t{1} << 31U);
  return (std::max)(needed, (std::min)(useful, op.device().info.compute_units * per_unit));
}

/// A binning without its pixel type.
struct bin_layout {
  std::size_t bins;
  array_ref edges;
  argument base;
  argument top;
  long double scale;
  long double offset;
};

/// How far from a whole number the kernel's estimate of a bin may be and still be certain.
inline float certain_distance(const bin_layout& layout) {
  // Outside these bounds a distance or the scale could leave float's normal numbers.
  if (layout.scale < 1e-30L || layout.scale > 1e30L) return 0;
  return static_cast<float>(
      0.5L - ((static_cast<long double>(layout.bins) + std::abs(layout.offset)) * 0x1p-21L));
}

CLESPAN_HOST_CONTROL inline array_ref count_bins(const operation& op, const array_ref& src,
                                                 const bin_layout& layout) {
  array_ref counts = op.zeros(pixel_type::uint64, layout.bins);
  if (src.size() == 0) return counts;
  const std::size_t local_bins =
      std::bit_floor((std::min)(std::size_t{4096}, op.device().info.local_memory_bytes / 4));
  const std::size_t most_copies = op.tuning().for_cpu ? 4 : 32;
  const std::size_t copies = std::bit_floor((std::min)(local_bins / layout.bins, most_copies));
  // Bytes are counted so fast that clearing and adding up each group's tables would show.
  const std::size_t groups_per_unit = src.pixel_bytes() == 1 ? 6 : 16;
  macros definitions;
  definitions.type("SRC", src.type).set("LOCAL_BINS", local_bins);
  op.run(op.build({&kernels::visit_cl, &kernels::histogram_cl}, definitions), "count_bins",
         reduction_groups(op, src.size(), groups_per_unit),
         {reads(src), std::uint64_t{src.size()}, reads(layout.edges),
          static_cast<cl_int>(layout.edges.size()), static_cast<cl_int>(layout.bins), layout.base,
          layout.top, static_cast<float>(layout.scale), static_cast<float>(layout.offset),
          certain_distance(layout), static_cast<cl_int>(copies), writes(counts)});
  return counts;
}

/// The 64-bit counts of a plain buffer.
template <class T>
CLESPAN_HOST_CONTROL array_ref count_bins(const operation& op, const array_ref& src,
                                          const binning<T>& bins) {
  return count_bins(op, src,
                    bin_layout{bins.bins(), upload(op.line(), bins.edges(), op.name()), bins.base(),
                               bins.top(), bins.scale(), bins.offset()});
}

/// The pixels, with NaN in place of infinities.
CLESPAN_HOST_CONTROL inline term finite_values(const array_ref& src) {
  return is_real(src.type) ? formula(src.type, "fabs(a) < INFINITY ? a : NAN", {src}) : term(src);
}

template <class T>
pixel_range<T> finite_range_of(const operation& op, const array_ref& src) {
  if (src.size() == 0) return {0, 0};
  const auto range = range_of<T>(op, finite_values(src));
  return range.empty() ? pixel_range<T>{0, 0} : range;
}

inline std::size_t checked_bins(std::int64_t bins) {
  constexpr std::int64_t most = std::int64_t{1} << 24U;
  if (bins < 1 || bins > most) {
    fail<argument_error>({"histogram: num_bins is ", bins, ", but must be from 1 to ", most});
  }
  return static_cast<std::size_t>(bins);
}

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
