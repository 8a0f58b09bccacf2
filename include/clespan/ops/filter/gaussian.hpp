#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <clespan/ops/filter/separable.hpp>

namespace clespan {
namespace detail {

/// Appends one axis's weights and returns their radius. Taps that reach past both ends of the axis
/// all read the edge pixel, so they are folded into one: a huge sigma costs no more than the
/// extent.
CLESPAN_HOST_CONTROL inline cl_int append_gaussian(std::vector<double>& weights, double sigma,
                                                   std::size_t extent) {
  const auto reach = static_cast<std::size_t>(4 * sigma);
  const std::size_t radius = (std::min)(reach, extent - 1);
  const std::size_t first = weights.size();
  weights.resize(first + (2 * radius) + 1);
  double* const centre = &weights[first + radius];
  *centre = 1;
  double total = 1;
  for (std::size_t k = 1; k <= reach && radius > 0; ++k) {
    const double distance = static_cast<double>(k) / sigma;
    const double weight = std::exp(-0.5 * distance * distance);
    const std::size_t tap = (std::min)(k, radius);
    *(centre - tap) = centre[tap] += weight;
    total += 2 * weight;
  }
  for (std::size_t i = first; i < weights.size(); ++i) weights[i] /= total;
  return static_cast<cl_int>(radius);
}

/// `src` is a plain buffer, and `sigmas` are in the order of its shape.
CLESPAN_HOST_CONTROL inline void gaussian_blur(const operation& op, const array_ref& src,
                                               const array_ref& dst,
                                               std::span<const double> sigmas) {
  constexpr double largest_sigma = 1e6;
  for (const double sigma : sigmas) {
    if (std::isnan(sigma) || sigma < 0 || sigma > largest_sigma) {
      fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be from 0 to 1000000"});
    }
  }
  if (src.size() == 0) return;
  separable_weights weights;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    weights.first[axis] = static_cast<cl_int>(weights.values.size());
    weights.radius[axis] =
        append_gaussian(weights.values, axis < sigmas.size() ? sigmas[sigmas.size() - 1 - axis] : 0,
                        xyz_of(src.extents)[axis]);
  }
  const bool changes_nothing = weights.values.size() == 3;
  if (changes_nothing && !facts(dst.type).is_real) {
    convert_pixels(op, src, dst, rounding::to_nearest);  // keeps all the bits of wide integers
  } else {
    filter_separably(op, src, dst, weights);
  }
}

}  // namespace detail

/// Blurs with the weights exp(-k^2 / (2 sigma^2)) for |k| <= floor(4 sigma), scaled to sum to 1.
/// `sigma` is in pixels, for all axes or for each; 0 leaves an axis alone. The border repeats the
/// edge pixel. An integer `dst` is rounded once, at the end, and saturates.
/// Throws shape_error if the shapes differ, and argument_error for a negative or NaN sigma.
template <readable Src, writable Dst>
void gaussian_blur(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& sigma) {
  detail::require_spatial<Src>();
  const detail::array_ref& out = detail::ref_of(dst);
  const detail::operation op("gaussian_blur", out);
  detail::gaussian_blur(op, detail::matching_input(op, src, dst), out, sigma.values());
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto gaussian_blur(const Src& src, const per_axis<double, Src::rank()>& sigma) {
  auto dst = detail::create_result<detail::real_of<detail::pixel_of<Src>>>("gaussian_blur", src);
  clespan::gaussian_blur(src, dst, sigma);
  return dst;
}

}  // namespace clespan
