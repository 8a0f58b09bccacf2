#pragma once

#include <cstdint>

#include <clespan/kernels/morphology.hpp>
#include <clespan/ops/morphology/steps.hpp>

namespace clespan {
namespace detail {

void mark_edges(const filter_call& call);

enum class curvature_step : std::uint8_t { sup_inf, inf_sup };

void smooth_curvature(const filter_call& call, curvature_step step);

}  // namespace detail

/// 1 where all pixels are nonzero in a box or ellipsoid that reaches floor(radius) pixels to each
/// side, else 0. The edge of the image does not erode, unless the border is a constant 0. Throws
/// shape_error if the shapes differ, and argument_error for a negative or NaN radius.
template <readable Src, writable Dst>
void binary_erode(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                  connectivity footprint = connectivity::box, const filter_options& options = {}) {
  detail::morph_binary(detail::begin_filter("binary_erode", src, dst), detail::morphology::erode,
                       radius.values(), footprint, options);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_erode(const Src& src, const per_axis<double, Src::rank()>& radius,
                                connectivity footprint = connectivity::box,
                                const filter_options& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("binary_erode", src);
  clespan::binary_erode(src, dst, radius, footprint, options);
  return dst;
}

/// 1 where any pixel is nonzero in a footprint as in binary_erode(), else 0.
template <readable Src, writable Dst>
void binary_dilate(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}) {
  detail::morph_binary(detail::begin_filter("binary_dilate", src, dst), detail::morphology::dilate,
                       radius.values(), footprint, options);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_dilate(const Src& src, const per_axis<double, Src::rank()>& radius,
                                 connectivity footprint = connectivity::box,
                                 const filter_options& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("binary_dilate", src);
  clespan::binary_dilate(src, dst, radius, footprint, options);
  return dst;
}

/// binary_erode(), then binary_dilate(): removes what the footprint does not fit into.
template <readable Src, writable Dst>
void binary_opening(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                    connectivity footprint = connectivity::box,
                    const filter_options& options = {}) {
  detail::morph_binary(detail::begin_filter("binary_opening", src, dst), detail::morphology::open,
                       radius.values(), footprint, options);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_opening(const Src& src, const per_axis<double, Src::rank()>& radius,
                                  connectivity footprint = connectivity::box,
                                  const filter_options& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("binary_opening", src);
  clespan::binary_opening(src, dst, radius, footprint, options);
  return dst;
}

/// binary_dilate(), then binary_erode(): fills the gaps that the footprint does not fit into.
template <readable Src, writable Dst>
void binary_closing(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& radius,
                    connectivity footprint = connectivity::box,
                    const filter_options& options = {}) {
  detail::morph_binary(detail::begin_filter("binary_closing", src, dst), detail::morphology::close,
                       radius.values(), footprint, options);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_closing(const Src& src, const per_axis<double, Src::rank()>& radius,
                                  connectivity footprint = connectivity::box,
                                  const filter_options& options = {}) {
  auto dst = detail::create_result<std::uint8_t>("binary_closing", src);
  clespan::binary_closing(src, dst, radius, footprint, options);
  return dst;
}

/// 1 for the nonzero pixels that share a face with a zero, else 0. The edge of the image is no such
/// face. Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void binary_edge_detection(const Src& src, Dst&& dst) {
  detail::mark_edges(detail::begin_filter("binary_edge_detection", src, dst));
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_edge_detection(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("binary_edge_detection", src);
  clespan::binary_edge_detection(src, dst);
  return dst;
}

/// The curvature step of morphological snakes that shrinks: 1 where one of the 4 lines through the
/// 3x3 square, or of the 9 planes through the 3x3x3 cube, is all nonzero. Beyond the edge is 0.
/// Throws shape_error if the shapes differ.
template <readable Src, writable Dst>
void binary_supinf(const Src& src, Dst&& dst) {
  detail::smooth_curvature(detail::begin_filter("binary_supinf", src, dst),
                           detail::curvature_step::sup_inf);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_supinf(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("binary_supinf", src);
  clespan::binary_supinf(src, dst);
  return dst;
}

/// The curvature step that grows: 1 where each line or plane of binary_supinf() has a nonzero
/// pixel.
template <readable Src, writable Dst>
void binary_infsup(const Src& src, Dst&& dst) {
  detail::smooth_curvature(detail::begin_filter("binary_infsup", src, dst),
                           detail::curvature_step::inf_sup);
}

/// As above, into a new array of uint8.
template <readable Src>
[[nodiscard]] auto binary_infsup(const Src& src) {
  auto dst = detail::create_result<std::uint8_t>("binary_infsup", src);
  clespan::binary_infsup(src, dst);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/binary.ipp>
#endif
