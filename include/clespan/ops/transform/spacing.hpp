#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/ops/layout/crop.hpp>
#include <clespan/ops/transform/resample.hpp>

namespace clespan {

/// The options of make_isotropic().
struct isotropic_options {
  std::optional<double> target_spacing{};  ///< By default, the finest of the current spacings.
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
};

/// The options of make_anisotropic().
struct anisotropic_options {
  std::optional<double> current_spacing{};  ///< By default, the finest of the target spacings.
  clespan::interpolation interpolation = clespan::interpolation::linear;  ///< Between pixels.
};

/// The options of deskew_x() and deskew_y().
struct deskew_options {
  per_axis<double, 3> voxel_size = 1;  ///< The step of the stage, then a camera pixel's y and x.
  double scale_factor = 1;             ///< Magnifies the result.
};

namespace detail {

CLESPAN_HOST_CONTROL inline void require_lengths(std::string_view operation, std::string_view name,
                                                 std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value) || value <= 0) {
      fail<argument_error>({operation, ": ", name, " is ", value, ", but must be positive"});
    }
  }
}

/// Between a spacing for each axis and one for all, in either direction.
CLESPAN_HOST_CONTROL inline sampling spacing_sampling(bool to_isotropic, const dims& extents,
                                                      std::span<const double> each,
                                                      std::optional<double> for_all,
                                                      interpolation method) {
  const std::string_view name = to_isotropic ? "make_isotropic" : "make_anisotropic";
  const double all = for_all.value_or(*std::min_element(each.begin(), each.end()));
  require_lengths(name, to_isotropic ? "current_spacing" : "target_spacing", each);
  require_lengths(name, to_isotropic ? "target_spacing" : "current_spacing", {&all, 1});
  vector3 factors = on_three_axes(each, all);
  for (double& factor : factors) factor = to_isotropic ? factor / all : all / factor;
  return sampling_of(name, extents, affine_map::scaling(factors), method, true);
}

/// The stage moves along `axis` of the result, and the same axis of the source is oblique to it.
CLESPAN_HOST_CONTROL inline sampling deskew_sampling(std::string_view name, const dims& extents,
                                                     std::size_t axis, double angle,
                                                     const deskew_options& options) {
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

}  // namespace detail

/// Resamples pixels of `current_spacing` to one spacing on all axes. An extent becomes
/// round(extent * current / target). Throws argument_error unless spacings are positive.
template <readable Src, writable Dst>
void make_isotropic(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& current_spacing,
                    const isotropic_options& options = {}) {
  detail::resample_into(
      src, dst,
      detail::spacing_sampling(true, detail::spatial_extents(src), current_spacing.values(),
                               options.target_spacing, options.interpolation));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto make_isotropic(const Src& src,
                                  const per_axis<double, Src::rank()>& current_spacing,
                                  const isotropic_options& options = {}) {
  return detail::resampled<T>(
      src, detail::spacing_sampling(true, detail::spatial_extents(src), current_spacing.values(),
                                    options.target_spacing, options.interpolation));
}

/// The reverse of make_isotropic(): resamples pixels of one spacing to `target_spacing`.
template <readable Src, writable Dst>
void make_anisotropic(const Src& src, Dst&& dst,
                      const per_axis<double, Src::rank()>& target_spacing,
                      const anisotropic_options& options = {}) {
  detail::resample_into(
      src, dst,
      detail::spacing_sampling(false, detail::spatial_extents(src), target_spacing.values(),
                               options.current_spacing, options.interpolation));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto make_anisotropic(const Src& src,
                                    const per_axis<double, Src::rank()>& target_spacing,
                                    const anisotropic_options& options = {}) {
  return detail::resampled<T>(
      src, detail::spacing_sampling(false, detail::spatial_extents(src), target_spacing.values(),
                                    options.current_spacing, options.interpolation));
}

/// Turns the planes of an oblique light sheet, whose y axis is at `angle` degrees to the stage,
/// into planes parallel to the stage. Each value is linear between the nearest points of the two
/// nearest planes, and 0 where one is missing. Throws argument_error unless 0 < angle < 90.
template <readable Src, writable Dst>
void deskew_y(const Src& src, Dst&& dst, double angle = 30, const deskew_options& options = {}) {
  detail::resample_into(
      src, dst, detail::deskew_sampling("deskew_y", detail::stack_extents(src), 1, angle, options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto deskew_y(const Src& src, double angle = 30, const deskew_options& options = {}) {
  return detail::resampled<T>(
      src, detail::deskew_sampling("deskew_y", detail::stack_extents(src), 1, angle, options));
}

/// As deskew_y(), for planes whose x axis is the oblique one.
template <readable Src, writable Dst>
void deskew_x(const Src& src, Dst&& dst, double angle = 30, const deskew_options& options = {}) {
  detail::resample_into(
      src, dst, detail::deskew_sampling("deskew_x", detail::stack_extents(src), 2, angle, options));
}
/// As above, into a new array of the same pixel type, or of `T` if that is given.
template <class T = void, readable Src>
[[nodiscard]] auto deskew_x(const Src& src, double angle = 30, const deskew_options& options = {}) {
  return detail::resampled<T>(
      src, detail::deskew_sampling("deskew_x", detail::stack_extents(src), 2, angle, options));
}

}  // namespace clespan
