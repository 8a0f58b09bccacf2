#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void mark_deep_extrema(call& call, bool maxima, double h, connectivity neighbors);
/// An `h` of 0 asks for no depth.
void mark_regional_extrema(call& call, bool maxima, double h, connectivity neighbors);
}  // namespace detail

/// 1 on each maximum, plateaus included, from which every path to a higher pixel descends by `h` or
/// more; else 0. An image whose range is less than `h` has none. NaN is no maximum, and no path
/// crosses it. Throws shape_error, and argument_error unless `h` is finite and above 0.
CLESPAN_OPERATION(h_maxima, (const Src& src),
                  (double h, connectivity neighbors = connectivity::box), returns<std::uint8_t>,
                  detail::mark_deep_extrema, spatial(src), true, h, neighbors);

/// As h_maxima(), for minima.
CLESPAN_OPERATION(h_minima, (const Src& src),
                  (double h, connectivity neighbors = connectivity::box), returns<std::uint8_t>,
                  detail::mark_deep_extrema, spatial(src), false, h, neighbors);

/// 1 on each connected set of equal pixels that has no higher neighbour; else 0. A flat image has
/// none. NaN is no maximum, and hides none. Throws shape_error if the shapes differ.
CLESPAN_OPERATION(local_maxima, (const Src& src), (connectivity neighbors = connectivity::box),
                  returns<std::uint8_t>, detail::mark_regional_extrema, spatial(src), true, 0.0,
                  neighbors);

/// As local_maxima(), for minima.
CLESPAN_OPERATION(local_minima, (const Src& src), (connectivity neighbors = connectivity::box),
                  returns<std::uint8_t>, detail::mark_regional_extrema, spatial(src), false, 0.0,
                  neighbors);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/extrema.ipp>
#endif
