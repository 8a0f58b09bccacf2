#pragma once

#include <clespan/ops/morphology/steps.hpp>

namespace clespan {

/// The least pixel in a box or ellipsoid that reaches floor(radius) pixels to each side, as in
/// minimum_filter(). Throws shape_error if the shapes differ, and argument_error for a negative or
/// NaN radius.
template <readable Src, writable Dst>
void grayscale_erode(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                     connectivity footprint = connectivity::box,
                     const filter_options& options = {}) {
  detail::morph_gray(detail::begin_filter("grayscale_erode", src, dst), detail::morphology::erode,
                     radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto grayscale_erode(const Src& src, const per_axis<double, Src::rank()>& radius,
                                   connectivity footprint = connectivity::box,
                                   const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("grayscale_erode", src);
  clespan::grayscale_erode(src, dst, radius, footprint, options);
  return dst;
}

/// The greatest pixel in a footprint as in grayscale_erode().
template <readable Src, writable Dst>
void grayscale_dilate(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                      connectivity footprint = connectivity::box,
                      const filter_options& options = {}) {
  detail::morph_gray(detail::begin_filter("grayscale_dilate", src, dst), detail::morphology::dilate,
                     radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto grayscale_dilate(const Src& src, const per_axis<double, Src::rank()>& radius,
                                    connectivity footprint = connectivity::box,
                                    const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("grayscale_dilate", src);
  clespan::grayscale_dilate(src, dst, radius, footprint, options);
  return dst;
}

/// grayscale_erode(), then grayscale_dilate(): removes bright details smaller than the footprint.
template <readable Src, writable Dst>
void grayscale_opening(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                       connectivity footprint = connectivity::box,
                       const filter_options& options = {}) {
  detail::morph_gray(detail::begin_filter("grayscale_opening", src, dst), detail::morphology::open,
                     radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto grayscale_opening(const Src& src, const per_axis<double, Src::rank()>& radius,
                                     connectivity footprint = connectivity::box,
                                     const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("grayscale_opening", src);
  clespan::grayscale_opening(src, dst, radius, footprint, options);
  return dst;
}

/// grayscale_dilate(), then grayscale_erode(): fills dark details smaller than the footprint.
template <readable Src, writable Dst>
void grayscale_closing(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                       connectivity footprint = connectivity::box,
                       const filter_options& options = {}) {
  detail::morph_gray(detail::begin_filter("grayscale_closing", src, dst), detail::morphology::close,
                     radius.values(), footprint, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto grayscale_closing(const Src& src, const per_axis<double, Src::rank()>& radius,
                                     connectivity footprint = connectivity::box,
                                     const filter_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("grayscale_closing", src);
  clespan::grayscale_closing(src, dst, radius, footprint, options);
  return dst;
}

/// The image minus its grayscale_opening(): the bright details without their background.
template <readable Src, writable Dst>
void top_hat(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
             connectivity footprint = connectivity::box, const filter_options& options = {}) {
  detail::morph_hat(detail::begin_filter("top_hat", src, dst), detail::morphology::open,
                    radius.values(), footprint, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto top_hat(const Src& src, const per_axis<double, Src::rank()>& radius,
                           connectivity footprint = connectivity::box,
                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("top_hat", src);
  clespan::top_hat(src, dst, radius, footprint, options);
  return dst;
}

/// The grayscale_closing() minus the image: the depth of the dark details.
template <readable Src, writable Dst>
void bottom_hat(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                connectivity footprint = connectivity::box, const filter_options& options = {}) {
  detail::morph_hat(detail::begin_filter("bottom_hat", src, dst), detail::morphology::close,
                    radius.values(), footprint, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto bottom_hat(const Src& src, const per_axis<double, Src::rank()>& radius,
                              connectivity footprint = connectivity::box,
                              const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("bottom_hat", src);
  clespan::bottom_hat(src, dst, radius, footprint, options);
  return dst;
}

}  // namespace clespan
