#pragma once

#include <optional>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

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
void clahe(const filter_call& call, const clahe_options& options);
}  // namespace detail

/// Contrast-limited histogram equalisation. Each pixel goes through the cumulative histogram, of
/// 256 bins, of the window around it, which moves inward at the edges; what a bin holds beyond
/// the limit is first spread over all bins. NaN counts as the least intensity. A few pixels far
/// from all others, such as hot ones, do not set a default bound, and keep their values. The result
/// is real. Throws argument_error for bad options.
CLESPAN_OPERATION(clahe, (const Src& src), (const clahe_options& options = {}),
                  returns<real_for<Src>>, detail::clahe, src, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/clahe.ipp>
#endif
