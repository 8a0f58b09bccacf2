#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <clespan/kernels/projection.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/summaries.hpp>
#include <clespan/ops/projection/height_map.hpp>

namespace clespan {
namespace detail {

CLESPAN_HOST_CONTROL inline void sobel_in_planes(const operation& op, const array_ref& src,
                                                 const array_ref& dst) {
  constexpr cl_int block_width = 1024;
  const volume_extents size = op.volume_of(src);
  const std::size_t blocks = divide_up(src.extents[2], block_width);
  op.run(op.build({&kernels::focus_cl}, macros().type("SRC", src.type).type("REAL", dst.type)),
         "sobel_in_planes", blocks * src.extents[0] * src.extents[1],
         {reads(src), writes(dst), size.width, size.height, static_cast<cl_uint>(blocks),
          block_width});
}

/// Scores by the variance within `radii` (y, x), or if that is null by the Sobel gradient.
CLESPAN_HOST_CONTROL inline void project_focus(std::string_view name, const array_ref& src,
                                               const array_ref& dst,
                                               const std::array<double, 2>* radii, double sigma) {
  const operation op(name, dst);
  require_shape(name, "dst", dst.extents, projected_extents(src.extents, 2));
  if (dst.size() == 0) return;
  require_pixels(op, src.extents);
  const array_ref in = op.input("src", src);
  const array_ref score = op.temporary(real_type({in.type}), in.extents);
  if (radii != nullptr) {
    filter_statistic({op, in, score}, local_statistic::variance,
                     std::array{0.0, (*radii)[0], (*radii)[1]}, connectivity::sphere, {});
  } else {
    sobel_in_planes(op, in, score);
  }
  gaussian_blur(op, score, score, std::array{0.0, sigma, sigma});
  const array_ref heights = op.temporary(pixel_type::uint32, dst.extents);
  project(op, score, heights, statistic::maximum_position, 2);
  pick_planes(op, in, heights, dst);
}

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
