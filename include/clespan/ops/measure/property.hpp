#pragma once

#include <cstdint>
#include <string_view>

#include <clespan/base/config.hpp>

namespace clespan {

/// What measure_objects() can measure. Sizes are in the spacing's unit, and positions are pixel
/// indices. A column has the property's name unless the manual lists others.
enum class property : std::uint8_t {
  num_pixels,
  area,  ///< Physical: a volume in 3D.
  centroid,
  bbox,
  distance_to_centroid,
  axis_lengths,
  axis_directions,
  inertia_tensor,
  equivalent_diameter,
  extent,
  eccentricity,
  orientation,  ///< Of planes.
  moments_hu,   ///< Of planes.
  euler_number,
  perimeter,          ///< Of planes.
  perimeter_crofton,  ///< Of planes.
  circularity,        ///< Of planes.
  surface_area,       ///< Of volumes.
  sphericity,         ///< Of volumes.
  area_convex,
  solidity,
  feret_diameter_max,
  feret_diameter_min,  ///< Of planes.
  // Of each channel.
  min_intensity,
  max_intensity,
  sum_intensity,
  mean_intensity,
  standard_deviation_intensity,
  mass_center,
  distance_to_mass_center,
  median_intensity,
  quantile_intensity,
  mad_intensity,
  haralick,
  min_position,  ///< Of the first among equals, x fastest.
  max_position,
  // Of each pair of channels.
  pearson,
  manders
};

/// As the enumerator is spelt.
std::string_view name_of(property which);

/// The other way. Throws argument_error, which lists the names.
property property_named(std::string_view name);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/measure/impl/property.ipp>
#endif
