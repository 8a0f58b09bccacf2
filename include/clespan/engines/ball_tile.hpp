#pragma once

#include <clespan/base/local_statistic.hpp>
#include <clespan/engines/footprint.hpp>

namespace clespan::detail {

/// The minimum, maximum or mean in an ellipsoid by kernels/filter/ball_tile.cl. Does nothing, and
/// returns false, unless that suits the device, the image and the radii.
bool try_ball_tiles(const filter_call& call, local_statistic statistic, const footprint& area,
                    const filter_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/engines/impl/ball_tile.ipp>
#endif
