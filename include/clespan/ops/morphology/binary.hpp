#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
enum class curvature_step : std::uint8_t { sup_inf, inf_sup };

void binary_morphology(const filter_call& call, morphology what, axis_values radius,
                       connectivity shape, const filter_options& options);
void binary_edge_detection(const filter_call& call);
void smooth_curvature(const filter_call& call, curvature_step step);
}  // namespace detail

/// A mask of the pixels around which all are nonzero, in a box or ellipsoid that reaches
/// floor(radius) pixels to each side. The edge of the image does not erode, unless the border is a
/// constant 0. Throws argument_error for a negative or NaN radius.
CLESPAN_OPERATION(binary_erode, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<std::uint8_t>, detail::binary_morphology, src, morphology::erode, radius,
                  footprint, options);

/// A mask of the pixels around which any is nonzero, in a footprint as in binary_erode().
CLESPAN_OPERATION(binary_dilate, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<std::uint8_t>, detail::binary_morphology, src, morphology::dilate, radius,
                  footprint, options);

/// binary_erode(), then binary_dilate(): removes what the footprint does not fit into.
CLESPAN_OPERATION(binary_opening, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<std::uint8_t>, detail::binary_morphology, src, morphology::open, radius,
                  footprint, options);

/// binary_dilate(), then binary_erode(): fills the gaps that the footprint does not fit into.
CLESPAN_OPERATION(binary_closing, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius,
                   connectivity footprint = connectivity::box, const filter_options& options = {}),
                  batched<std::uint8_t>, detail::binary_morphology, src, morphology::close, radius,
                  footprint, options);

/// A mask of the nonzero pixels that share a face with a zero. The edge of the image is no such
/// face.
CLESPAN_OPERATION(binary_edge_detection, (const Src& src), (), returns<std::uint8_t>,
                  detail::binary_edge_detection, src);

/// The curvature step of morphological snakes that shrinks: 1 where one of the 4 lines through the
/// 3x3 square, or of the 9 planes through the 3x3x3 cube, is all nonzero. Beyond the edge is 0.
CLESPAN_OPERATION(binary_supinf, (const Src& src), (), returns<std::uint8_t>,
                  detail::smooth_curvature, src, curvature_step::sup_inf);

/// The curvature step that grows: 1 where each line or plane of binary_supinf() has a nonzero
/// pixel.
CLESPAN_OPERATION(binary_infsup, (const Src& src), (), returns<std::uint8_t>,
                  detail::smooth_curvature, src, curvature_step::inf_sup);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/binary.ipp>
#endif
