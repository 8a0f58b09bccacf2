#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <clespan/base/border.hpp>
#include <clespan/base/interpolation.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The options of the pyramids.
struct pyramid_options {
  /// Of the Gaussian, on the axes whose factor is not 1. By default a third of that factor.
  std::optional<double> sigma{};
  /// Between pixels. With `nearest` a level is not smoothed, so that labels stay labels.
  clespan::interpolation interpolation = clespan::interpolation::linear;
  /// By default `reflect` for the Gaussian and `mirror` between pixels, as in scikit-image.
  std::optional<clespan::border> border{};
  double constant = 0;  ///< The value outside for border::constant.
};

namespace detail {

void pyramid_reduce(call& call, axis_values downscale, const pyramid_options& options);
void pyramid_expand(call& call, axis_values upscale, const pyramid_options& options);

using pyramid_levels = std::vector<array_ref>;
pyramid_levels pyramid_gaussian(call& call, pixel_type type, std::int64_t max_layer,
                                axis_values downscale, const pyramid_options& options);
pyramid_levels pyramid_laplacian(call& call, pixel_type type, std::int64_t max_layer,
                                 axis_values downscale, const pyramid_options& options);

template <class T, std::size_t Rank>
std::vector<device_array<T, Rank>> typed_levels(pyramid_levels levels) {
  std::vector<device_array<T, Rank>> typed;
  typed.reserve(levels.size());
  for (array_ref& level : levels)
    typed.push_back(access::make<device_array<T, Rank>>(std::move(level)));
  return typed;
}

}  // namespace detail

/// Smooths `src`, and resizes it to ceil(extent / `downscale`). A new array is real, or has the
/// type `T` if that is given. Throws argument_error if a factor is below 1, or none is above.
CLESPAN_FORMS(pyramid_reduce, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& downscale = 2,
               const pyramid_options& options = {}),
              returns<chosen_or<T, real_for<Src>>>, detail::pyramid_reduce, spatial(src), downscale,
              options);
CLESPAN_EXPLAIN_MISTAKES(pyramid_reduce);

/// Resizes `src` to ceil(extent * `upscale`), and smooths that. Otherwise as pyramid_reduce().
CLESPAN_FORMS(pyramid_expand, (class T = void, readable_or_frames Src), (const Src& src),
              (const per_axis<double, Src::rank()>& upscale = 2,
               const pyramid_options& options = {}),
              returns<chosen_or<T, real_for<Src>>>, detail::pyramid_expand, spatial(src), upscale,
              options);
CLESPAN_EXPLAIN_MISTAKES(pyramid_expand);

/// A copy of `src`, and then pyramid_reduce() of each level, as long as that changes the shape.
/// The last has the index `max_layer` at most, unless that is -1.
template <class T = void, readable Src>
[[nodiscard]] auto pyramid_gaussian(const Src& src, whole<std::int64_t> max_layer = -1,
                                    const per_axis<double, Src::rank()>& downscale = 2,
                                    const pyramid_options& options = {}) {
  using result = detail::chosen_or<T, detail::real_for<Src>>;
  return detail::typed_levels<result, Src::rank()>(
      detail::run_for_answer("pyramid_gaussian", detail::pyramid_gaussian, detail::spatial(src),
                             pixel_type_of<result>, max_layer, downscale, options));
}
CLESPAN_EXPLAIN_MISTAKES(pyramid_gaussian);

/// Each level of pyramid_gaussian() less its smoothed self: the detail that the next one lacks.
template <readable Src>
[[nodiscard]] auto pyramid_laplacian(const Src& src, whole<std::int64_t> max_layer = -1,
                                     const per_axis<double, Src::rank()>& downscale = 2,
                                     const pyramid_options& options = {}) {
  using result = detail::real_for<Src>;
  return detail::typed_levels<result, Src::rank()>(
      detail::run_for_answer("pyramid_laplacian", detail::pyramid_laplacian, detail::spatial(src),
                             pixel_type_of<result>, max_layer, downscale, options));
}
CLESPAN_EXPLAIN_MISTAKES(pyramid_laplacian);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/transform/impl/pyramid.ipp>
#endif
