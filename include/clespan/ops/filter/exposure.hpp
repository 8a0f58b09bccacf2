#pragma once

#include <cstdint>
#include <span>

#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of equalize_adapthist().
struct adapthist_options {
  /// The share of a tile's pixels that a bin may hold. More gives more contrast; 0 sets no limit.
  double clip_limit = 0.01;
  int nbins = 256;  ///< From 2 to 2048.
};

namespace detail {
void equalize_adapthist(const filter_call& call, std::span<const std::int64_t> kernel_size,
                        const adapthist_options& options);
void match_histograms(call& call, const term& reference);
}  // namespace detail

/// Equalises the histograms of tiles, with limited contrast, and blends them. It is scikit-image's,
/// but the result spans the image's own range, not 0 to 1. A `kernel_size` of 0 is an eighth of the
/// axis. NaN stays NaN.
CLESPAN_OPERATION(equalize_adapthist, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& kernel_size = 0,
                   const adapthist_options& options = {}),
                  returns<real_for<Src>>, detail::equalize_adapthist, src, kernel_size, options);

/// Maps the pixels, in their order, so that their histogram is that of `reference`, which may have
/// any shape. NaN stays NaN, and does not count. Throws argument_error if the reference has no
/// number.
CLESPAN_OPERATION(match_histograms, (const Src& src, const readable auto& reference), (),
                  returns<real_for<Src>>, detail::match_histograms, src, reference);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/exposure.ipp>
#endif
