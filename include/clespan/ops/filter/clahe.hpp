#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <clespan/launch/typed_numbers.hpp>
#include <clespan/ops/filter/footprint.hpp>
#include <clespan/ops/reduce/histogram.hpp>

namespace clespan {

/// The choices of clahe().
struct clahe_options {
  int tile_size = 8;  ///< The side of the window around each pixel.
  /// A bin holds at most this share of the window's pixels, times 255/256.
  double clip_limit = 0.01;
  /// The value of the first bin and the least result; by default the least finite pixel.
  std::optional<double> minimum_intensity = {};
  /// The value of the last bin and the greatest result; by default the greatest finite pixel.
  std::optional<double> maximum_intensity = {};
};

namespace detail {

/// The bins start at `origin + least`. `origin` is a pixel, so that wide integers lose nothing.
struct clahe_range {
  argument origin;
  double origin_value;
  double least;
  double width;
};

template <class T>
clahe_range clahe_range_of(const filter_call& call, const clahe_options& options) {
  const bool is_given = options.minimum_intensity && options.maximum_intensity;
  const auto found = is_given ? pixel_range<T>{} : finite_range_of<T>(call.op, call.src);
  const auto origin = static_cast<double>(found.least);
  const double least = options.minimum_intensity.value_or(origin);
  const double greatest = options.maximum_intensity.value_or(static_cast<double>(found.greatest));
  return {found.least, origin, least - origin, greatest - least};
}

CLESPAN_HOST_CONTROL inline void filter_clahe(const filter_call& call, const clahe_range& range,
                                              const clahe_options& options) {
  const operation& op = call.op;
  const bool has_limit = options.clip_limit >= 0;
  if (options.tile_size < 1 || !has_limit) {
    fail<argument_error>({op.name(), ": tile_size is ", options.tile_size, " and clip_limit ",
                          options.clip_limit, ", but they must be at least 1 and 0"});
  }
  const double least = range.origin_value + range.least;
  if (!std::isfinite(range.width) || range.width < 0) {
    fail<argument_error>({op.name(), ": the intensities from ", least, " to ", least + range.width,
                          " are not a finite, rising range"});
  }
  std::uint64_t pixels = 1;
  for (const std::size_t extent : call.src.extents) {
    pixels *= (std::min)(extent, static_cast<std::size_t>(options.tile_size));
  }
  require_few(op, pixels, "pixels");

  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& out) {
    const auto real = [&](double value) { return pixel_argument(out.type, value); };
    const array_ref bins = op.temporary(pixel_type::uint8, out.extents);
    stencil(op, call.src, {&kernels::clahe_cl, bins.type, out.type}, {})
        .run("clahe_bins", bins, 1, {range.origin, real(range.least), real(range.width)});
    const std::size_t at_once = (std::min)(std::size_t{256}, 4096 / op.tuning().group);  // 16 KiB
    stencil_program program{&kernels::clahe_cl, out.type, out.type};
    program.definitions.set("BINS_AT_ONCE", at_once);
    stencil(op, bins, program, {})
        .run("clahe_equalise", out, (pixels + at_once) * (256 / at_once),
             {cl_int{options.tile_size}, real(options.clip_limit * 255 / 256), real(least),
              real(range.width)});
  });
}

}  // namespace detail

/// Contrast-limited histogram equalisation. Each pixel goes through the cumulative histogram, of
/// 256 bins, of the window around it; what a bin holds beyond the limit is first spread over all
/// bins. NaN counts as the least intensity. Throws shape_error if the shapes differ, and
/// argument_error for bad options.
template <readable Src, writable Dst>
void clahe(const Src& src, Dst&& dst, const clahe_options& options = {}) {
  const detail::filter_call call = detail::begin_filter("clahe", src, dst);
  detail::filter_clahe(call, detail::clahe_range_of<detail::pixel_of<Src>>(call, options), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto clahe(const Src& src, const clahe_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("clahe", src);
  clespan::clahe(src, dst, options);
  return dst;
}

}  // namespace clespan
