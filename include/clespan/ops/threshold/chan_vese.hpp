#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of morphological_chan_vese().
template <std::size_t Rank>
struct chan_vese_options {
  int num_iter = 100;  ///< The number of steps. Those that would only repeat are skipped.
  int smoothing = 1;   ///< The rounds of smoothing in each step.
  double lambda1 = 1;  ///< The weight of a pixel's distance from the mean inside.
  double lambda2 = 1;  ///< The weight of its distance from the mean outside.
  /// Not 0 inside the first contour. Without it, that is a checkerboard of 5-pixel squares.
  std::optional<device_view<const std::uint8_t, Rank>> initial = std::nullopt;
};

namespace detail {
void morphological_chan_vese(const filter_call& call, int num_iter, int smoothing, double lambda1,
                             double lambda2, const term& initial);
}  // namespace detail

/// Splits an image into two regions of different means, by a morphological active contour without
/// edges: 1 inside, and 0 outside and at NaN. Which region is inside depends on the first contour.
/// Throws shape_error if the shapes differ, and argument_error for a negative count or a weight
/// that is not finite.
CLESPAN_OPERATION(morphological_chan_vese, (const Src& src),
                  (const chan_vese_options<Src::rank()>& options = {}), returns<std::uint8_t>,
                  detail::morphological_chan_vese, src, options.num_iter, options.smoothing,
                  options.lambda1, options.lambda2,
                  options.initial ? term_of(*options.initial) : term(0));

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/chan_vese.ipp>
#endif
