#pragma once

#include <cstddef>
#include <string_view>

#include <clespan/ops/projection/axis.hpp>
#include <clespan/tiles/whole/tiled_volume.hpp>

namespace clespan::detail {

volume_state project_volume(std::string_view name, const volume_state& volume, statistic kind,
                            std::size_t from_x, std::size_t ddof, pixel_type result);

/// What a projection does with a volume in tiles, in one pass.
template <class Result, std::size_t ResultRank, class T, std::size_t Rank>
tiled_volume<Result, ResultRank> project_in_tiles(projected_as<Result, ResultRank> /*result*/,
                                                  std::string_view name,
                                                  const tiled_volume<T, Rank>& src, statistic kind,
                                                  std::size_t from_x, std::size_t ddof) {
  return volume_of<Result, ResultRank>(
      project_volume(name, spatial_state_of(src), kind, from_x, ddof, pixel_type_of<Result>));
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/whole/impl/projections.ipp>
#endif
