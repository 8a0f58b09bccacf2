#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/ops/measure/impl/intensity_properties.hpp>
#include <clespan/ops/measure/impl/object_table.hpp>
#include <clespan/ops/measure/impl/shape_properties.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_property(std::string_view name, property which, std::size_t dimensions,
                                   std::size_t channels) {
  using enum property;
  const auto is_one_of = [which](std::initializer_list<property> some) {
    return is_among(which, some);
  };
  const auto refuse = [&](std::string_view need, std::size_t given, std::string_view advice = {}) {
    fail<argument_error>(
        {name, ": ", name_of(which), " needs ", need, ", but there are ", given, advice});
  };
  if (dimensions != 2 && is_one_of({orientation, moments_hu, perimeter, perimeter_crofton,
                                    circularity, feret_diameter_min})) {
    refuse("2 axes longer than 1", dimensions,
           dimensions == 3 ? "; a volume has surface_area, sphericity and axis_directions" : "");
  }
  if (dimensions != 3 && is_one_of({surface_area, sphericity})) {
    refuse("3 axes longer than 1", dimensions,
           dimensions == 2 ? "; a plane has perimeter_crofton and circularity" : "");
  }
  if (dimensions < 2 && is_one_of({area_convex, solidity, feret_diameter_max}))
    refuse("2 or 3 axes longer than 1", dimensions);
  if (which >= pearson && channels < 2) refuse("2 channels", channels);
  if (which >= min_intensity && channels == 0) refuse("an intensity image", channels);
}

CLESPAN_DECL void require_valid(std::string_view name, const measure_options& options,
                                std::size_t channels) {
  for (const double share : options.quantiles) {
    if (std::isnan(share) || share < 0 || share > 1)
      fail<argument_error>({name, ": a quantile is ", share, ", but must be from 0 to 1"});
  }
  const auto& [levels, distance, range] = options.texture;
  if (levels < 2 || levels > 64)
    fail<argument_error>({name, ": texture.levels is ", levels, ", but must be from 2 to 64"});
  if (distance < 1)
    fail<argument_error>({name, ": texture.distance is ", distance, ", but must be at least 1"});
  if (range && (!std::isfinite((*range)[1] - (*range)[0]) || (*range)[1] <= (*range)[0])) {
    fail<argument_error>({name, ": texture.range must be finite and rise, but is ", (*range)[0],
                          " to ", (*range)[1]});
  }
  if (!options.thresholds.empty() && options.thresholds.size() != channels) {
    fail<argument_error>({name, ": there are ", channels, " channels, but ",
                          options.thresholds.size(), " thresholds"});
  }
}

CLESPAN_DECL void require_measurable(std::string_view name, const dims& extents,
                                     std::size_t channels, std::span<const property> properties,
                                     const measure_options& options) {
  require_valid(name, options, channels);
  for (const property which : properties)
    require_property(name, which, axes_that_count(extents).size(), channels);
}

CLESPAN_DECL table table_of(const object_source& objects, std::span<const std::string> channels,
                            std::span<const property> properties, const measure_options& options) {
  table out;
  out.add("label", objects.ids());
  shape_properties shapes(objects, out, properties);
  std::vector<intensity_properties> intensities;
  intensities.reserve(channels.size());
  for (std::size_t i = 0; i < channels.size(); ++i)
    intensities.emplace_back(objects, out, channels[i], i, properties, options);
  for (std::size_t k = 0; k < properties.size(); ++k) {
    const property next = properties[k];
    if (is_among(next, properties.first(k))) continue;
    if (next < property::min_intensity) shapes.add(next);
    for (std::size_t i = 0; i < channels.size() && next >= property::min_intensity; ++i) {
      if (next < property::pearson) intensities[i].add(next);
      for (std::size_t j = i + 1; j < channels.size() && next >= property::pearson; ++j)
        intensities[i].add(next, intensities[j]);
    }
  }
  return out;
}

}  // namespace clespan::detail
