#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <clespan/engines/reduction.hpp>
#include <clespan/engines/relax.hpp>
#include <clespan/expr/optional_input.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/flood/levels.hpp>

namespace clespan {

/// The choices of watershed().
template <std::size_t Rank>
struct watershed_options {
  optional_input<Rank> mask{};  ///< Only its non-zero pixels are flooded, or count as markers.
  clespan::connectivity connectivity = clespan::connectivity::sphere;
};

namespace detail {

/// A flood from a priority queue, as three fixed points: the level at which the water reaches each
/// pixel, the steps that it has then gone at that level, and the label that it brings.
void flood_basins(const term& image, const term& markers, const array_ref& dst, const term& mask,
                  connectivity neighbors);

}  // namespace detail

/// Floods `image` from the non-zero pixels of `markers`, lowest values first, and gives each pixel
/// the marker's id of the neighbour that the water reached first; 0 if it never comes. It crosses a
/// plateau one step at a time. Of several neighbours that it reached together, the least id wins.
/// NaN is above every number. Throws shape_error if the shapes differ, and argument_error if
/// `dst`'s type cannot hold an id.
template <readable Image, readable Markers, writable Dst>
void watershed(const Image& image, const Markers& markers, Dst&& dst,
               const watershed_options<Image::rank()>& options = {}) {
  detail::require_spatial<Image>();
  detail::require_same_rank<Image, Markers>();
  detail::require_same_rank<Image, Dst>();
  static_assert(std::is_integral_v<detail::pixel_of<Markers>>,
                "clespan: markers are integers; the image comes first");
  detail::flood_basins(detail::term_of(image), detail::term_of(markers), detail::ref_of(dst),
                       detail::access::state(options.mask), options.connectivity);
}

/// As above, into new uint32 labels.
template <readable Image, readable Markers>
[[nodiscard]] auto watershed(const Image& image, const Markers& markers,
                             const watershed_options<Image::rank()>& options = {}) {
  auto dst = detail::create_result<std::uint32_t>("watershed", image);
  clespan::watershed(image, markers, dst, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/flood/impl/watershed.ipp>
#endif
