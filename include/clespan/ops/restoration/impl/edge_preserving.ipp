#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/footprint.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/kernels/restoration.hpp>
#include <clespan/ops/restoration/edge_preserving.hpp>
#include <clespan/ops/restoration/impl/padded_image.hpp>
#include <clespan/ops/restoration/impl/parameters.hpp>

namespace clespan::detail {

/// Gaussian weights over a box, folded into the image. Both lists are for the user's axes.
class gaussian_window {
 public:
  gaussian_window(const filter_call& call, axis_values sigma, axis_values radius, border mode);

  [[nodiscard]] std::uint64_t pixels() const {
    return weights.taps(0) * weights.taps(1) * weights.taps(2);
  }
  [[nodiscard]] cl_int middle(std::size_t axis) const {
    return weights.first.at(axis) + weights.radius.at(axis);
  }
  [[nodiscard]] argument middles() const {
    return vector_argument(int4{middle(0), middle(1), middle(2), 0});
  }

  separable_weights weights;

 private:
  static std::array<axis_weights, 3> along_xyz(const std::vector<double>& sigma,
                                               const std::vector<double>& radius);
};

CLESPAN_DECL gaussian_window::gaussian_window(const filter_call& call, axis_values sigma,
                                              axis_values radius, border mode)
    : weights(along_xyz(call.kept(sigma), call.kept(radius)), xyz_of(call.src.extents), mode) {
  require_few(call.op, pixels(), "pixels");
}

CLESPAN_DECL std::array<axis_weights, 3> gaussian_window::along_xyz(
    const std::vector<double>& sigma, const std::vector<double>& radius) {
  std::array<axis_weights, 3> along{{{1}, {1}, {1}}};
  for (std::size_t axis = 0; axis < sigma.size(); ++axis) {
    along.at(sigma.size() - 1 - axis) =
        gaussian_weights(sigma[axis], static_cast<std::size_t>(radius[axis]));
  }
  return along;
}

CLESPAN_DECL void denoise_bilateral(const filter_call& call, std::optional<double> sigma_color,
                                    axis_values sigma_spatial, const filter_options& options) {
  const operation& op = call.op;
  const pixel_type real = call.real_type();
  std::vector<double> radii;
  for (const double sigma : sigma_spatial) {
    require_from_to(op, "sigma_spatial", sigma, 0, limit::sigma);
    radii.push_back(options.truncate
                        ? static_cast<double>(truncated_radius(op, sigma, *options.truncate))
                        : std::ceil(2.5 * sigma));
  }
  if (sigma_color) {
    require_from_to(op, "sigma_color", *sigma_color, 0, greatest_real(real));
    call.user->reaches(radii, options.border);
  } else {
    call.user->needs_whole_image();
  }
  call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
    const gaussian_window window(call, sigma_spatial, radii, options.border);
    const double color = sigma_color ? *sigma_color : 2 * noise_of(op, call.src);
    const array_ref weights = upload_reals(op, real, window.weights.values);
    const padded_image padded(op, call.src, real, window.weights.radius, options, {1, 1});
    padded.run(kernels::bilateral_cl, {}, "bilateral", out, 4 * window.pixels(),
               {padded.layout(), reads(weights), window.middles(),
                finite_argument(real, std::sqrt(std::numbers::log2e / 2) / color),
                finite_argument(real, 4 * color)});
  });
}

CLESPAN_DECL void kuwahara_filter(const filter_call& call, axis_values radius, axis_values sigma) {
  const operation& op = call.op;
  const pixel_type real = call.real_type();
  std::vector<double> radii;
  for (std::size_t axis = 0; axis < radius.size(); ++axis) {
    require_from_to(op, "radius", radius[axis], 0, limit::radius);
    constexpr double weightless_from = 8;  // sigmas
    radii.push_back((std::min)(radius[axis], weightless_from * checked_sigma(op, sigma[axis])));
  }
  call.user->reaches(radii);
  call.write_as(real, rounding::to_nearest, [&](const array_ref& out) {
    const gaussian_window window(call, sigma, radii, border::nearest);
    std::vector<double> halves = window.weights.values;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto middle = halves.begin() + window.middle(axis);
      const double half = (1 + *middle) / 2;
      std::for_each(middle, middle + window.weights.radius.at(axis) + 1,
                    [&](double& weight) { weight /= half; });
    }
    const array_ref weights = upload_reals(op, real, halves);
    const padded_image padded(op, call.src, real, window.weights.radius, {}, {1, 1});
    padded.run(kernels::kuwahara_cl, {}, "kuwahara", out, 2 * window.pixels(),
               {padded.layout(), reads(weights), window.middles()});
  });
}

}  // namespace clespan::detail
