#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/ops/distance/transform.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {
volume_state distances_in(const volume_state& mask, const voxel_spacing& spacing);
volume_state expand_labels_in(const volume_state& labels, double distance,
                              const voxel_spacing& spacing);
}  // namespace detail

/// The exact distances of a whole volume, which are stored now, in a pass for each axis. A tile
/// holds whole lines along that axis, and out_of_memory is thrown if the budget cannot.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<float, Rank> distance_transform(const tiled_volume<T, Rank>& src,
                                                           const distance_options& options = {}) {
  return detail::volume_of<float, Rank>(
      detail::distances_in(detail::spatial_state_of(src), options.spacing));
}

/// The labels of a whole volume, expanded by any distance in the same way.
template <class T, std::size_t Rank>
[[nodiscard]] tiled_volume<T, Rank> expand_labels(const tiled_volume<T, Rank>& src, double distance,
                                                  const distance_options& options = {}) {
  return detail::volume_of<T, Rank>(
      detail::expand_labels_in(detail::spatial_state_of(src), distance, options.spacing));
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/distance.ipp>
#endif
