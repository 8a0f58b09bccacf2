#pragma once

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/structure/mesh.hpp>

namespace clespan {

/// Where marching_cubes() puts its vertices.
struct marching_cubes_options {
  voxel_spacing spacing{};  ///< Vertices are in its unit, from the centre of the first pixel.
  /// Closes the surface where objects reach the border, half a pixel beyond the last centres.
  bool close_border = false;
};

namespace detail {
mesh marching_cubes(call& call, double level, const marching_cubes_options& options);
}  // namespace detail

/// The surface around the pixels that are greater than `level`; for a mask, take 0.5. No two
/// vertices coincide, and each edge has two triangles, except on the volume's border. Throws
/// argument_error for a level that is not finite or a wrong spacing, and shape_error for an axis
/// past 2^19 pixels, or 2^32 - 1 triangles or vertices.
template <readable Src>
[[nodiscard]] mesh marching_cubes(const Src& volume, double level,
                                  const marching_cubes_options& options = {}) {
  return detail::run_for_answer("marching_cubes", detail::marching_cubes, detail::as_stack(volume),
                                level, options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/structure/impl/marching_cubes.ipp>
#endif
