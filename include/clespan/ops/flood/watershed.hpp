#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/base/border.hpp>
#include <clespan/expr/optional_input.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of watershed().
template <std::size_t Rank>
struct watershed_options {
  optional_input<Rank> mask{};  ///< Only its non-zero pixels are flooded, or count as markers.
  clespan::connectivity connectivity = clespan::connectivity::sphere;
  /// Adds so much to a pixel's height for each pixel of its distance from the marker, which makes
  /// the basins rounder and more alike in size.
  double compactness = 0;
  bool watershed_line = false;  ///< Parts the basins by lines of 0. Markers stay whole.
};

namespace detail {

void watershed(call& call, const term& markers, const term& mask, connectivity neighbors,
               double compactness, bool with_lines);

template <class Markers>
const Markers& as_markers(const Markers& markers) {
  static_assert(std::is_integral_v<pixel_of<Markers>>,
                "clespan: markers are integers; the image comes first");
  return markers;
}

}  // namespace detail

/// Floods `image` from the non-zero pixels of `markers`, lowest values first, and gives each pixel
/// the marker's id of the neighbour that the water reached first; 0 if it never comes. It crosses a
/// plateau one step at a time. Of several neighbours that it reached together, the least id wins.
/// NaN is above every number, but under a marker below. Throws shape_error if the shapes differ,
/// and argument_error if `dst`'s type cannot hold an id.
CLESPAN_OPERATION(watershed, (const Src& image, const readable_or_frames auto& markers),
                  (const watershed_options<Src::rank()>& options = {}), returns<std::uint32_t>,
                  detail::watershed, spatial(image), as_markers(of_rank_of<Src>(markers)),
                  access::state(options.mask), options.connectivity, options.compactness,
                  options.watershed_line);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/watershed.ipp>
#endif
