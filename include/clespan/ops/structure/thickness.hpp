#pragma once

#include <clespan/ops/distance/transform.hpp>

namespace clespan {

namespace detail {
void local_thickness(call& call, const voxel_spacing& spacing);
}  // namespace detail

/// For each nonzero pixel, the diameter of the largest ball that holds it and no zero; else 0.
/// Balls are centred on pixels, with the radius that distance_transform() gives. Throws as that
/// does.
CLESPAN_OPERATION(local_thickness, (const Src& mask), (const distance_options& options = {}),
                  returns<float>, detail::local_thickness, spatial(mask), options.spacing);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/thickness.ipp>
#endif
