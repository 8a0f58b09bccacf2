#pragma once

#include <span>

#include <clespan/engines/footprint.hpp>
#include <clespan/ops/filter/median_network.hpp>

namespace clespan {

/// The choices of median().
struct median_options {
  clespan::border border = clespan::border::nearest;
  double constant = 0;  ///< The value beyond the edge for border::constant.
  /// Leaves NaN out, where otherwise it counts as greater than any number. An even number of pixels
  /// then gives the mean of the middle two, and none gives NaN.
  bool skip_nan = false;
};

namespace detail {

void filter_median(const filter_call& call, std::span<const double> radii, connectivity shape,
                   const median_options& options);

void filter_mode(const filter_call& call, std::span<const double> radii, connectivity shape);

}  // namespace detail

/// The middle pixel, by value, of a box or ellipsoid that reaches floor(radius) pixels to each
/// side. Throws shape_error if the shapes differ, and argument_error for a negative or NaN radius
/// or a footprint of more than 2^22 pixels.
template <readable Src, writable Dst>
void median(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
            connectivity footprint = connectivity::box, const median_options& options = {}) {
  detail::filter_median(detail::begin_filter("median", src, dst), radius.values(), footprint,
                        options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto median(const Src& src, const per_axis<double, Src::rank()>& radius,
                          connectivity footprint = connectivity::box,
                          const median_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("median", src);
  clespan::median(src, dst, radius, footprint, options);
  return dst;
}

/// The most frequent value in a footprint as in median(); of several, the least. Only pixels inside
/// the image count. The time grows with the number of distinct values in the footprint.
template <readable Src, writable Dst>
void mode(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
          connectivity footprint = connectivity::box) {
  detail::filter_mode(detail::begin_filter("mode", src, dst), radius.values(), footprint);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto mode(const Src& src, const per_axis<double, Src::rank()>& radius,
                        connectivity footprint = connectivity::box) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("mode", src);
  clespan::mode(src, dst, radius, footprint);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/rank.ipp>
#endif
