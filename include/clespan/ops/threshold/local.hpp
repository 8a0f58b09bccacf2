#pragma once

#include <cstdint>
#include <optional>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// How threshold_local() averages a window.
enum class local_mean : std::uint8_t {
  gaussian,  ///< With a sigma of (window - 1) / 6.
  box
};

/// The choices of threshold_local().
struct local_threshold_options {
  local_mean method = local_mean::gaussian;
  double offset = 0;  ///< Is taken from the mean, so a negative one asks for brighter pixels.
  clespan::border border = clespan::border::reflect;
};

/// The choices of threshold_niblack() and threshold_sauvola().
struct deviation_threshold_options {
  double k = 0.2;
  /// Sauvola's greatest deviation; by default half the range of an integer type, and 1 for reals.
  std::optional<double> r{};
};

namespace detail {
using window_sizes = std::span<const std::int64_t>;
void threshold_local(const filter_call& call, window_sizes window,
                     const local_threshold_options& options);
void threshold_by_deviation(const filter_call& call, window_sizes window, bool is_sauvola,
                            const deviation_threshold_options& options);
void apply_hysteresis_threshold(const filter_call& call, double low, double high,
                                connectivity neighbors);
}  // namespace detail

/// 1 where a pixel is above the mean of the window around it, less an offset; else 0. NaN is left
/// out. Throws argument_error unless the window's sides are odd.
CLESPAN_OPERATION(threshold_local, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& window,
                   const local_threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_local, src, window, options);

/// Likewise above m - k s, for the window's mean m and standard deviation s. The border mirrors.
CLESPAN_OPERATION(threshold_niblack, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& window = 15,
                   const deviation_threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_by_deviation, src, window, false,
                  options);

/// Likewise above m (1 + k (s / r - 1)), which leaves out what is darker than its surroundings.
CLESPAN_OPERATION(threshold_sauvola, (const Src& src),
                  (const per_axis<std::int64_t, Src::rank()>& window = 15,
                   const deviation_threshold_options& options = {}),
                  returns<std::uint8_t>, detail::threshold_by_deviation, src, window, true,
                  options);

/// 1 on the connected sets of pixels above `low` that have one above `high`, else 0. Throws
/// argument_error unless the two are in order.
CLESPAN_OPERATION(apply_hysteresis_threshold, (const Src& src),
                  (double low, double high, connectivity neighbors = connectivity::sphere),
                  returns<std::uint8_t>, detail::apply_hysteresis_threshold, src, low, high,
                  neighbors);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/threshold/impl/local.ipp>
#endif
