#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include <clespan/ops/filter/separable.hpp>

namespace clespan {
namespace detail {

inline double checked_sigma(const operation& op, double sigma) {
  if (std::isnan(sigma) || sigma < 0 || sigma > 1e6) {
    fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be from 0 to 1000000"});
  }
  return sigma;
}

/// A Gaussian out to `radius`, scaled to sum to 1.
CLESPAN_HOST_CONTROL inline axis_weights gaussian_weights(double sigma, std::size_t radius) {
  axis_weights weights((2 * radius) + 1, 1.0);
  double total = 1;
  for (std::size_t k = 1; k <= radius; ++k) {
    const double distance = static_cast<double>(k) / sigma;
    weights[radius - k] = weights[radius + k] = std::exp(-0.5 * distance * distance);
    total += 2 * weights[radius + k];
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

/// `src` is a plain buffer, and `sigmas` are in the order of its shape.
CLESPAN_HOST_CONTROL inline void gaussian_blur(const operation& op, const array_ref& src,
                                               const array_ref& dst, std::span<const double> sigmas,
                                               const filter_options& options = {}) {
  std::array<axis_weights, 3> along;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double sigma =
        axis < sigmas.size() ? checked_sigma(op, sigmas[sigmas.size() - 1 - axis]) : 0;
    along[axis] = gaussian_weights(sigma, static_cast<std::size_t>(4 * sigma));
  }
  filter_separably(op, src, dst, along, options);
}

}  // namespace detail

/// Blurs with the weights exp(-k^2 / (2 sigma^2)) for |k| <= floor(4 sigma), scaled to sum to 1.
/// `sigma` is in pixels, for all axes or for each; 0 leaves an axis alone. An integer `dst` is
/// rounded once, at the end, and saturates. Throws shape_error if the shapes differ, and
/// argument_error for a negative or NaN sigma.
template <readable Src, writable Dst>
void gaussian_blur(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& sigma,
                   const filter_options& options = {}) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("gaussian_blur", out);
  detail::gaussian_blur(op, detail::matching_input(op, src, dst), out, sigma.values(), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gaussian_blur(const Src& src, const per_axis<double, Src::rank()>& sigma,
                                 const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("gaussian_blur", src);
  clespan::gaussian_blur(src, dst, sigma, options);
  return dst;
}

}  // namespace clespan
