#pragma once

#include <cstdint>
#include <optional>

#include <clespan/base/border.hpp>
#include <clespan/expr/optional_input.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of canny(). Thresholds are magnitudes of sobel(), in the image's own intensities.
struct canny_options {
  /// What all pixels of an edge reach; else a tenth of the image's range.
  std::optional<double> low_threshold{};
  /// What at least one of them reaches; else a fifth of the image's range.
  std::optional<double> high_threshold{};
  optional_input<any_rank> mask{};  ///< Only its non-zero pixels count.
  bool use_quantiles = false;  ///< Whether the thresholds are quantiles of the magnitudes, 0 to 1.
  /// Of the blur. With border::constant, what lies beyond the edge is left out of it.
  clespan::border border = clespan::border::constant;
};

namespace detail {
void canny(const filter_call& call, const term& mask, double sigma, const canny_options& options);
}  // namespace detail

/// 1 on Canny's edges, else 0: where the gradient of a blur by `sigma` peaks along itself, in lines
/// or surfaces that meet both thresholds. Throws argument_error for a negative or NaN parameter, or
/// thresholds out of order, and shape_error for a mask of another shape.
CLESPAN_OPERATION(canny, (const Src& src), (double sigma = 1, const canny_options& options = {}),
                  returns<std::uint8_t>, detail::canny, src, access::state(options.mask), sigma,
                  options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/features/impl/canny.ipp>
#endif
