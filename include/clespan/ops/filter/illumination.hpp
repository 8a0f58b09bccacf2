#pragma once

#include <cstddef>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/expr/optional_input.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of rolling_ball().
struct rolling_ball_options {
  voxel_spacing spacing{};  ///< The radius is in its unit, and in grey levels too.
};

/// The choices of correct_flat_field().
struct flat_field_options {
  optional_input<any_rank>
      dark{};         ///< What the camera gives without light, in the shape of `flat`.
  double offset = 0;  ///< The same as one number. Both are taken away.
};

namespace detail {
void rolling_ball(const filter_call& call, double radius, const voxel_spacing& spacing);
void estimate_flat_field(call& call, axis_values sigma);
void correct_flat_field(call& call, const term& flat, const term& dark, double offset);
}  // namespace detail

/// The background: the height of the top of a ball that is pushed up under each pixel, as in
/// scikit-image. Subtract it from the image. NaN is left out. Throws argument_error unless the
/// radius is above 0.
CLESPAN_OPERATION(rolling_ball, (const Src& src),
                  (double radius, const rolling_ball_options& options = {}), returns<real_for<Src>>,
                  detail::rolling_ball, src, radius, options.spacing);

/// The illumination that a set of images shares: their mean, smoothed by a Gaussian that is wider
/// than the objects. NaN is left out. Throws shape_error if there is no image.
template <class T, std::size_t Rank>
[[nodiscard]] auto estimate_flat_field(const frame_stack<T, Rank>& images,
                                       const std::type_identity_t<per_axis<double, Rank>>& sigma) {
  using namespace detail;
  return run_operation("estimate_flat_field", new_array(),
                       returns<real_of<std::remove_const_t<T>>, Rank>, detail::estimate_flat_field,
                       images.stack(), sigma);
}

/// (src - dark) mean(flat - dark) / (flat - dark), which keeps the image's brightness. `flat` has
/// the image's shape, or that of its planes. Where it is not above the dark level, only that is
/// taken away.
CLESPAN_OPERATION(correct_flat_field, (const Src& src, const readable auto& flat),
                  (const flat_field_options& options = {}), whole_stack<real_for<Src>>,
                  detail::correct_flat_field, src, flat, access::state(options.dark),
                  options.offset);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/illumination.ipp>
#endif
