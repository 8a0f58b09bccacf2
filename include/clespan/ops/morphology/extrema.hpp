#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/base/local_statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of detect_maxima() and detect_minima().
struct extrema_options {
  /// Whether equal neighbours can be a peak together. If not, the call never waits for the device.
  bool plateaus = true;
};

namespace detail {
void detect_extrema(const filter_call& call, local_statistic which, axis_values radius,
                    connectivity shape, const extrema_options& options);
}  // namespace detail

/// A mask of the peaks: the pixels than which none is greater in a box or ellipsoid that reaches
/// floor(radius) pixels to each side. Equal neighbours are one peak if that holds for them all, and
/// the one nearest their middle is marked. A flat image has none. A radius of 0 on every axis means
/// the 8 or 26 neighbours. NaN is no peak, and hides none. Throws argument_error for a negative or
/// NaN radius.
CLESPAN_OPERATION(detect_maxima, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius = 1,
                   connectivity footprint = connectivity::box, const extrema_options& options = {}),
                  returns<std::uint8_t>, detail::detect_extrema, src, local_statistic::maximum,
                  radius, footprint, options);

/// As detect_maxima(), for pixels that are less than those around them.
CLESPAN_OPERATION(detect_minima, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius = 1,
                   connectivity footprint = connectivity::box, const extrema_options& options = {}),
                  returns<std::uint8_t>, detail::detect_extrema, src, local_statistic::minimum,
                  radius, footprint, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/extrema.ipp>
#endif
