#pragma once

#include <clespan/engines/summaries.hpp>

namespace clespan {

/// The least pixel in a box or ellipsoid that reaches floor(radius) pixels to each side. NaN is
/// skipped. Throws shape_error if the shapes differ, and argument_error for a negative or NaN
/// radius.
template <readable Src, writable Dst>
void minimum_filter(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                    connectivity footprint = connectivity::box,
                    const filter_options& options = {}) {
  detail::filter_statistic(detail::begin_filter("minimum_filter", src, dst),
                           detail::local_statistic::minimum, radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto minimum_filter(const Src& src, const per_axis<double, Src::rank()>& radius,
                                  connectivity footprint = connectivity::box,
                                  const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("minimum_filter", src);
  clespan::minimum_filter(src, dst, radius, footprint, options);
  return dst;
}

/// The greatest pixel in a footprint, by the same rules as minimum_filter().
template <readable Src, writable Dst>
void maximum_filter(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                    connectivity footprint = connectivity::box,
                    const filter_options& options = {}) {
  detail::filter_statistic(detail::begin_filter("maximum_filter", src, dst),
                           detail::local_statistic::maximum, radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto maximum_filter(const Src& src, const per_axis<double, Src::rank()>& radius,
                                  connectivity footprint = connectivity::box,
                                  const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("maximum_filter", src);
  clespan::maximum_filter(src, dst, radius, footprint, options);
  return dst;
}

/// The mean of a footprint as in minimum_filter(). An integer `dst` is rounded once, at the end.
template <readable Src, writable Dst>
void mean_filter(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                 connectivity footprint = connectivity::box, const filter_options& options = {}) {
  detail::filter_statistic(detail::begin_filter("mean_filter", src, dst),
                           detail::local_statistic::mean, radius.values(), footprint, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto mean_filter(const Src& src, const per_axis<double, Src::rank()>& radius,
                               connectivity footprint = connectivity::box,
                               const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("mean_filter", src);
  clespan::mean_filter(src, dst, radius, footprint, options);
  return dst;
}

/// The mean squared distance from the mean, over a footprint as in minimum_filter(). An offset
/// common to the pixels costs no precision.
template <readable Src, writable Dst>
void variance_filter(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                     connectivity footprint = connectivity::box,
                     const filter_options& options = {}) {
  detail::filter_statistic(detail::begin_filter("variance_filter", src, dst),
                           detail::local_statistic::variance, radius.values(), footprint, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto variance_filter(const Src& src, const per_axis<double, Src::rank()>& radius,
                                   connectivity footprint = connectivity::box,
                                   const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("variance_filter", src);
  clespan::variance_filter(src, dst, radius, footprint, options);
  return dst;
}

/// The square root of variance_filter().
template <readable Src, writable Dst>
void standard_deviation(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                        connectivity footprint = connectivity::box,
                        const filter_options& options = {}) {
  detail::filter_statistic(detail::begin_filter("standard_deviation", src, dst),
                           detail::local_statistic::deviation, radius.values(), footprint, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto standard_deviation(const Src& src, const per_axis<double, Src::rank()>& radius,
                                      connectivity footprint = connectivity::box,
                                      const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("standard_deviation", src);
  clespan::standard_deviation(src, dst, radius, footprint, options);
  return dst;
}

}  // namespace clespan
