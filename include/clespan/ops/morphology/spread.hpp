#pragma once

#include <cstdint>

#include <clespan/engines/stencil.hpp>
#include <clespan/kernels/morphology.hpp>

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

/// Each nonzero pixel takes the least of itself and its positive neighbours; zeros stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void nonzero_minimum(const Src& src, Dst&& dst, connectivity neighbors = connectivity::box,
                     const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("nonzero_minimum", src, dst), detail::spread::least,
                          neighbors, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto nonzero_minimum(const Src& src, connectivity neighbors = connectivity::box,
                                   const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("nonzero_minimum", src);
  clespan::nonzero_minimum(src, dst, neighbors, options);
  return dst;
}

/// Each nonzero pixel takes the greatest of itself and its positive neighbours; zeros stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void nonzero_maximum(const Src& src, Dst&& dst, connectivity neighbors = connectivity::box,
                     const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("nonzero_maximum", src, dst),
                          detail::spread::greatest, neighbors, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto nonzero_maximum(const Src& src, connectivity neighbors = connectivity::box,
                                   const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("nonzero_maximum", src);
  clespan::nonzero_maximum(src, dst, neighbors, options);
  return dst;
}

/// Each zero takes its greatest positive neighbour, if it has one; other pixels stay. Throws
/// shape_error if the shapes differ.
template <readable Src, writable Dst>
void onlyzero_overwrite_maximum(const Src& src, Dst&& dst,
                                connectivity neighbors = connectivity::box,
                                const spread_options& options = {}) {
  detail::spread_positive(detail::begin_filter("onlyzero_overwrite_maximum", src, dst),
                          detail::spread::greatest_into_zeros, neighbors, options);
}

/// As above, into a new array of the same pixel type.
template <readable Src>
[[nodiscard]] auto onlyzero_overwrite_maximum(const Src& src,
                                              connectivity neighbors = connectivity::box,
                                              const spread_options& options = {}) {
  auto dst = detail::create_result<detail::pixel_of<Src>>("onlyzero_overwrite_maximum", src);
  clespan::onlyzero_overwrite_maximum(src, dst, neighbors, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/morphology/impl/spread.ipp>
#endif
