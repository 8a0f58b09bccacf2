#pragma once

#include <array>
#include <string_view>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/kernels/projection.hpp>
#include <clespan/ops/projection/height_map.hpp>

namespace clespan {
namespace detail {

/// Scores by the variance within `radii` (y, x), or if that is null by the Sobel gradient.
void project_focus(std::string_view name, const array_ref& src, const array_ref& dst,
                   const std::array<double, 2>* radii, double sigma);

}  // namespace detail

/// At each (y, x), the pixel of the first plane in which the Sobel gradient, taken within the plane
/// and blurred there by `sigma`, is greatest. The border repeats the edge pixel. Throws shape_error
/// unless `dst` has the shape of a plane, and argument_error for a negative or NaN sigma.
template <readable Src, writable Dst>
void extended_depth_of_focus_sobel_projection(const Src& src, Dst&& dst, double sigma = 5) {
  detail::require_stack_and_planes<Src, Dst>();
  detail::project_focus("extended_depth_of_focus_sobel_projection", detail::ref_of(src),
                        detail::ref_of(dst), nullptr, sigma);
}

/// As above, into a new array of the input's type.
template <readable Src>
[[nodiscard]] auto extended_depth_of_focus_sobel_projection(const Src& src, double sigma = 5) {
  auto dst = detail::create_plane("extended_depth_of_focus_sobel_projection", src);
  clespan::extended_depth_of_focus_sobel_projection(src, dst, sigma);
  return dst;
}

/// As extended_depth_of_focus_sobel_projection(), by the variance within an ellipse of `radius`
/// (y, x).
template <readable Src, writable Dst>
void extended_depth_of_focus_variance_projection(const Src& src, Dst&& dst,
                                                 const per_axis<double, 2>& radius = 10,
                                                 double sigma = 5) {
  detail::require_stack_and_planes<Src, Dst>();
  detail::project_focus("extended_depth_of_focus_variance_projection", detail::ref_of(src),
                        detail::ref_of(dst), &radius.values(), sigma);
}

/// As above, into a new array of the input's type.
template <readable Src>
[[nodiscard]] auto extended_depth_of_focus_variance_projection(
    const Src& src, const per_axis<double, 2>& radius = 10, double sigma = 5) {
  auto dst = detail::create_plane("extended_depth_of_focus_variance_projection", src);
  clespan::extended_depth_of_focus_variance_projection(src, dst, radius, sigma);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/projection/impl/focus.ipp>
#endif
