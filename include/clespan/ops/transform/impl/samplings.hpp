#pragma once

// Where each transform samples an image, which may be in tiles. Each is defined with its operation,
// and throws as that does.

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>

#include <clespan/engines/resample.hpp>
#include <clespan/frame/invoke.hpp>

namespace clespan {
struct transform_options;
struct isotropic_options;
struct anisotropic_options;
struct deskew_options;
struct resize_options;
struct pyramid_options;
}  // namespace clespan

namespace clespan::detail {

inline void require_lengths(std::string_view operation, std::string_view name,
                            std::span<const double> values) {
  for (const double value : values) {
    if (!std::isfinite(value) || value <= 0) {
      fail<argument_error>({operation, ": ", name, " is ", value, ", but must be positive"});
    }
  }
}

sampling affine_sampling(const sampled_image& src, std::span<const double> matrix, const dims& size,
                         const transform_options& options);
sampling scale_sampling(const sampled_image& src, axis_values factor,
                        const transform_options& options);
sampling rigid_sampling(const sampled_image& src, axis_values translation,
                        const std::array<double, 3>& angles, const transform_options& options);
sampling isotropic_sampling(const sampled_image& src, axis_values current_spacing,
                            const isotropic_options& options);
sampling anisotropic_sampling(const sampled_image& src, axis_values target_spacing,
                              const anisotropic_options& options);
sampling deskew_sampling(const sampled_image& src, std::size_t axis, double angle,
                         const deskew_options& options);
sampling resize_sampling(const sampled_image& src, const dims& size, const resize_options& options);
sampling rescale_sampling(const sampled_image& src, axis_values scale,
                          const resize_options& options);
sampling reducing_sampling(const sampled_image& src, axis_values downscale,
                           const pyramid_options& options);

}  // namespace clespan::detail
