#pragma once

#include <cstddef>

#include <clespan/ops/neighbors/touching.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan {

namespace detail {
neighbor_graph touching_in(const volume_state& labels, const neighbor_options& options);
}  // namespace detail

/// The graph of a whole volume's objects that share a face, in one pass. Each process gets all of
/// it, on its first device.
template <class Label, std::size_t Rank>
[[nodiscard]] neighbor_graph touching_neighbors(const tiled_volume<Label, Rank>& labels,
                                                const neighbor_options& options = {}) {
  return detail::touching_in(detail::labels_state_of(labels), options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/neighbors.ipp>
#endif
