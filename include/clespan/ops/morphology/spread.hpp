#pragma once

#include <cstdint>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of the steps that spread labels to their neighbours.
struct spread_options {
  /// If not null, the call waits for the device and stores here whether any pixel changed.
  bool* changed = nullptr;
};

namespace detail {
enum class spread : std::uint8_t { least, greatest, greatest_into_zeros };

void spread_positive(const filter_call& call, spread rule, connectivity neighbors,
                     const spread_options& options);
}  // namespace detail

/// Each nonzero pixel takes the least of itself and its positive neighbours; zeros stay.
CLESPAN_OPERATION(nonzero_minimum, (const Src& src),
                  (connectivity neighbors = connectivity::box, const spread_options& options = {}),
                  returns<pixel_of<Src>>, detail::spread_positive, src, spread::least, neighbors,
                  options);

/// Each nonzero pixel takes the greatest of itself and its positive neighbours; zeros stay.
CLESPAN_OPERATION(nonzero_maximum, (const Src& src),
                  (connectivity neighbors = connectivity::box, const spread_options& options = {}),
                  returns<pixel_of<Src>>, detail::spread_positive, src, spread::greatest, neighbors,
                  options);

/// Each zero takes its greatest positive neighbour, if it has one; other pixels stay.
CLESPAN_OPERATION(onlyzero_overwrite_maximum, (const Src& src),
                  (connectivity neighbors = connectivity::box, const spread_options& options = {}),
                  returns<pixel_of<Src>>, detail::spread_positive, src, spread::greatest_into_zeros,
                  neighbors, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/spread.ipp>
#endif
