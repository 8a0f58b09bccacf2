#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <clespan/base/error.hpp>
#include <clespan/ops/measure/property.hpp>

namespace clespan {
namespace detail {

inline constexpr std::array<std::string_view, static_cast<std::size_t>(property::manders) + 1>
    property_names{"num_pixels",
                   "area",
                   "centroid",
                   "bbox",
                   "distance_to_centroid",
                   "axis_lengths",
                   "axis_directions",
                   "inertia_tensor",
                   "equivalent_diameter",
                   "extent",
                   "eccentricity",
                   "orientation",
                   "moments_hu",
                   "euler_number",
                   "perimeter",
                   "perimeter_crofton",
                   "circularity",
                   "surface_area",
                   "sphericity",
                   "area_convex",
                   "solidity",
                   "feret_diameter_max",
                   "feret_diameter_min",
                   "min_intensity",
                   "max_intensity",
                   "sum_intensity",
                   "mean_intensity",
                   "standard_deviation_intensity",
                   "mass_center",
                   "distance_to_mass_center",
                   "median_intensity",
                   "quantile_intensity",
                   "mad_intensity",
                   "haralick",
                   "min_position",
                   "max_position",
                   "pearson",
                   "manders"};

}  // namespace detail

CLESPAN_DECL std::string_view name_of(property which) {
  return detail::property_names.at(static_cast<std::size_t>(which));
}

CLESPAN_DECL property property_named(std::string_view name) {
  std::string all;
  for (std::size_t i = 0; i < detail::property_names.size(); ++i) {
    if (detail::property_names[i] == name) return static_cast<property>(i);
    detail::append_text(all, {i == 0 ? "" : ", ", detail::property_names[i]});
  }
  detail::fail<argument_error>({"there is no property '", name, "' among ", all});
}

}  // namespace clespan
