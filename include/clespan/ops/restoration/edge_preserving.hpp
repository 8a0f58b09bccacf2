#pragma once

#include <optional>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void denoise_bilateral(const filter_call& call, std::optional<double> sigma_color,
                       axis_values sigma_spatial, const filter_options& options);
void kuwahara_filter(const filter_call& call, axis_values radius, axis_values sigma);
}  // namespace detail

/// The mean of the pixels within ceil(2.5 sigma_spatial), weighted by Gaussians of their distance
/// and of their difference from the pixel, as in ITK. `sigma_color` is in grey levels; without it,
/// it is twice estimate_sigma(). NaN stays, and is left out of its neighbours' means. The result is
/// real. Throws argument_error for a negative or NaN sigma.
CLESPAN_OPERATION(denoise_bilateral, (const Src& src),
                  (std::optional<double> sigma_color = std::nullopt,
                   const per_axis<double, Src::rank()>& sigma_spatial = 1,
                   const filter_options& options = {}),
                  returns<real_for<Src>>, detail::denoise_bilateral, src, sigma_color,
                  sigma_spatial, options);

/// Blends the means of the 4 quadrants or 8 octants within `radius` of each pixel by their inverse
/// variances. Within each, pixels are weighted by a Gaussian of `sigma`. pyclesperanto reaches 2 r
/// + 1 pixels for its radius r, so the defaults agree. The result is real. Throws argument_error
/// for a negative or NaN radius or sigma.
CLESPAN_OPERATION(kuwahara_filter, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius = 3,
                   const per_axis<double, Src::rank()>& sigma = 1),
                  batched<real_for<Src>>, detail::kuwahara_filter, src, radius, sigma);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/edge_preserving.ipp>
#endif
