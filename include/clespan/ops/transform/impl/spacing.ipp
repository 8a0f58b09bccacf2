#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/ops/transform/impl/samplings.hpp>
#include <clespan/ops/transform/spacing.hpp>

namespace clespan::detail {

/// The spacing for all axes: the one that is given, or else the finest of those for each.
CLESPAN_DECL double common_spacing(const sampled_image& src, std::string_view name,
                                   std::optional<double> given, std::string_view name_of_each,
                                   axis_values each) {
  require_lengths(src.name, name_of_each, each);
  const double common = given.value_or(*std::min_element(each.begin(), each.end()));
  require_lengths(src.name, name, {&common, 1});
  return common;
}

CLESPAN_DECL sampling isotropic_sampling(const sampled_image& src, axis_values current_spacing,
                                         const isotropic_options& options) {
  const double target = common_spacing(src, "target_spacing", options.target_spacing,
                                       "current_spacing", current_spacing);
  vector3 factors = on_three_axes(current_spacing, target);
  for (double& factor : factors) factor /= target;
  return sampling_of(src, affine_map::scaling(factors),
                     {options.interpolation, options.border, options.constant, options.antialias},
                     true);
}

CLESPAN_DECL sampling anisotropic_sampling(const sampled_image& src, axis_values target_spacing,
                                           const anisotropic_options& options) {
  const double current = common_spacing(src, "current_spacing", options.current_spacing,
                                        "target_spacing", target_spacing);
  vector3 factors = on_three_axes(target_spacing, current);
  for (double& factor : factors) factor = current / factor;
  return sampling_of(src, affine_map::scaling(factors),
                     {options.interpolation, options.border, options.constant, options.antialias},
                     true);
}

CLESPAN_DECL sampling deskew_sampling(const sampled_image& src, std::size_t axis, double angle,
                                      const deskew_options& options) {
  const std::string_view name = src.name;
  if (std::isnan(angle) || angle <= 0 || angle >= 90) {
    fail<argument_error>({name, ": angle is ", angle, ", but must be between 0 and 90 degrees"});
  }
  require_lengths(name, "voxel_size", options.voxel_size.values());
  require_lengths(name, "scale_factor", {&options.scale_factor, 1});
  const double sine = sine_of_degrees(angle);
  const double cosine = cosine_of_degrees(angle);
  const double step = options.voxel_size.values()[0] / options.voxel_size.values()[axis];
  const vector3 source = lengths_of(src.extents);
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
  sampling plan{
      result, unscaled.then(oblique), interpolation::linear, {border::constant, options.constant}};
  plan.shrinkage = {1, shrink, shrink};  // across planes, the stage has moved the content
  plan.lean[axis] = step * cosine;
  return plan;
}

CLESPAN_DECL void make_isotropic(call& call, axis_values current_spacing,
                                 const isotropic_options& options) {
  resample(call, isotropic_sampling(call, current_spacing, options));
}

CLESPAN_DECL void make_anisotropic(call& call, axis_values target_spacing,
                                   const anisotropic_options& options) {
  resample(call, anisotropic_sampling(call, target_spacing, options));
}

CLESPAN_DECL void deskew(call& call, std::size_t axis, double angle,
                         const deskew_options& options) {
  resample(call, deskew_sampling(call, axis, angle, options));
}

}  // namespace clespan::detail
