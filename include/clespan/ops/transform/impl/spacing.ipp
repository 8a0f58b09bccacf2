#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/ops/transform/spacing.hpp>

namespace clespan::detail {

CLESPAN_DECL void require_lengths(std::string_view operation, std::string_view name,
                                  std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value) || value <= 0) {
      fail<argument_error>({operation, ": ", name, " is ", value, ", but must be positive"});
    }
  }
}

CLESPAN_DECL sampling spacing_sampling(bool to_isotropic, const dims& extents,
                                       std::span<const double> each, std::optional<double> for_all,
                                       interpolation method) {
  const std::string_view name = to_isotropic ? "make_isotropic" : "make_anisotropic";
  const double all = for_all.value_or(*std::min_element(each.begin(), each.end()));
  require_lengths(name, to_isotropic ? "current_spacing" : "target_spacing", each);
  require_lengths(name, to_isotropic ? "target_spacing" : "current_spacing", {&all, 1});
  vector3 factors = on_three_axes(each, all);
  for (double& factor : factors) factor = to_isotropic ? factor / all : all / factor;
  return sampling_of(name, extents, affine_map::scaling(factors), method, true);
}

CLESPAN_DECL sampling deskew_sampling(std::string_view name, const dims& extents, std::size_t axis,
                                      double angle, const deskew_options& options) {
  if (std::isnan(angle) || angle <= 0 || angle >= 90) {
    fail<argument_error>({name, ": angle is ", angle, ", but must be between 0 and 90 degrees"});
  }
  require_lengths(name, "voxel_size", options.voxel_size.values());
  require_lengths(name, "scale_factor", {&options.scale_factor, 1});
  const double sine = sine_of_degrees(angle);
  const double cosine = cosine_of_degrees(angle);
  const double step = options.voxel_size.values()[0] / options.voxel_size.values()[axis];
  const vector3 source = lengths_of(extents);
  vector3 lengths = source;
  lengths[0] = sine * source[axis];
  lengths[axis] = (cosine * source[axis]) + (step * source[0]);
  dims result;
  for (const double length : lengths) {
    result.push_back(covering_extent(name, length * options.scale_factor));
  }

  // Height counts from the result's last plane.
  const double shrink = 1 / options.scale_factor;
  const double centring = (shrink - 1) / 2;
  affine_map unscaled = affine_map::scaling({-shrink, shrink, shrink});
  unscaled.shift = {((static_cast<double>(result[0]) - 1) * shrink) + centring, centring, centring};
  affine_map oblique;
  oblique.linear[0][0] = -cosine / sine / step;
  oblique.linear[0][axis] = 1 / step;
  oblique.linear[axis] = {1 / sine, 0, 0};
  sampling plan{name, result, unscaled.then(oblique), interpolation::linear};
  plan.lean[axis] = step * cosine;
  return plan;
}

}  // namespace clespan::detail
