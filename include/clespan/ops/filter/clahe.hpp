#pragma once

#include <optional>

#include <clespan/engines/footprint.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/launch/typed_numbers.hpp>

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
  const auto found = is_given ? value_range{0, 0} : finite_range_of(call.op, call.src);
  const auto origin = found.least.real;
  const double least = options.minimum_intensity.value_or(origin);
  const double greatest = options.maximum_intensity.value_or(found.greatest.real);
  return {found.least.as<T>(), origin, least - origin, greatest - least};
}

void filter_clahe(const filter_call& call, const clahe_range& range, const clahe_options& options);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/clahe.ipp>
#endif
