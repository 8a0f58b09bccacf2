#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <clespan/engines/resample.hpp>
#include <clespan/ops/layout/crop.hpp>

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

/// Between a spacing for each axis and one for all, in either direction.
sampling spacing_sampling(bool to_isotropic, const dims& extents, std::span<const double> each,
                          std::optional<double> for_all, interpolation method);

/// The stage moves along `axis` of the result, and the same axis of the source is oblique to it.
sampling deskew_sampling(std::string_view name, const dims& extents, std::size_t axis, double angle,
                         const deskew_options& options);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/spacing.ipp>
#endif
