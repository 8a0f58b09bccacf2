#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <clespan/base/light_vector.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/filter/gaussian_derivative.hpp>

namespace clespan {
namespace detail {

/// The weights that do what `first` and then `second` do.
CLESPAN_HOST_CONTROL inline axis_weights composed(const axis_weights& first,
                                                  const axis_weights& second) {
  axis_weights both(first.size() + second.size() - 1);
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) both[i + j] += first[i] * second[j];
  }
  return both;
}

/// The Hessian's eigenvalues over the last `axes` axes, from the greatest to the least.
CLESPAN_HOST_CONTROL inline light_vector<array_ref> gaussian_eigenvalues(
    const filter_call& call, std::size_t axes, double sigma, const filter_options& options) {
  const operation& op = call.op;
  const bool valid = sigma > 0 && sigma <= 1000;
  if (!valid) {
    fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be above 0, up to 1000"});
  }
  // Two first derivatives in turn, each with half the variance, make a second.
  const auto half = [&](bool differentiates) {
    return derivative_weights(sigma / std::sqrt(2.0), differentiates ? 1 : 0,
                              derivative_scale::clesperanto);
  };
  const auto element = [&](std::size_t row, std::size_t column) {
    std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      along[axis] = composed(half(axis == row), half(axis == column));
    }
    array_ref values = op.temporary(call.real_type(), call.src.extents);
    filter_separably(op, call.src, values, along, options);
    return values;
  };
  light_vector<array_ref> diagonal(axes);
  for (std::size_t axis = 0; axis < axes; ++axis) diagonal[axis] = element(axis, axis);
  if (axes == 1 || call.src.size() == 0) return diagonal;

  const array_ref xy = element(0, 1);
  const array_ref xz = axes == 3 ? element(0, 2) : xy;
  const array_ref yz = axes == 3 ? element(1, 2) : xy;
  constexpr std::size_t block_pixels = 1024;
  macros definitions;
  definitions.type("WORK", xy.type).set("BLOCK_PIXELS", block_pixels);
  op.run(op.build({&kernels::eigenvalues_cl, &kernels::diagonalise_cl}, definitions), "diagonalise",
         divide_up(xy.size(), block_pixels),
         {writes(diagonal[0]), writes(diagonal[1]), writes(diagonal.back()), reads(xy), reads(xz),
          reads(yz), std::uint64_t{xy.size()}, static_cast<cl_int>(axes)});
  return diagonal;
}

/// Sato's measure at one scale. A volume of one plane counts as a 2D image.
CLESPAN_HOST_CONTROL inline term ridge_strength(const filter_call& call, double sigma,
                                                const filter_options& options) {
  const std::size_t rank = call.src.extents.size();
  const std::size_t axes = rank == 3 && !call.spans(2, options.border) ? 2 : rank;
  const light_vector<array_ref> found = gaussian_eigenvalues(call, axes, sigma, options);
  const pixel_type real = call.real_type();
  const term depth = axes == 3
                         ? formula(real, "a >= 0 ? 0 : sqrt(-a) * sqrt(-b)", {found[1], found[2]})
                         : formula(real, "a >= 0 ? 0 : -a", {found.back()});
  return depth * (sigma * sigma);
}

CLESPAN_HOST_CONTROL inline void sato_filter(const filter_call& call, double minimum,
                                             double maximum, double step,
                                             const filter_options& options) {
  constexpr double most_scales = 1000;
  const bool valid = minimum < maximum && step > 0 && (maximum - minimum) / step <= most_scales;
  if (!valid) {
    fail<argument_error>({call.op.name(), ": sigmas from ", minimum, " to below ", maximum,
                          " in steps of ", step, " are not 1 to 1000 scales"});
  }
  // A last step that falls short of the maximum only by rounding is left out too.
  const auto scales = static_cast<int>(std::ceil(((maximum - minimum) / step) - 1e-6));
  const array_ref strongest = stored(call.op, ridge_strength(call, minimum, options));
  for (int scale = 1; scale < scales; ++scale) {
    const term strength = ridge_strength(call, minimum + (scale * step), options);
    store(call.op, combine(binary::maximum, strongest, strength), strongest);
  }
  convert_pixels(call.op, strongest, call.dst, rounding::to_nearest);
}

}  // namespace detail

/// The eigenvalues of the Hessian at the scale `sigma`, one for each axis, from the greatest signed
/// value to the least. Each second derivative is two first ones of gaussian_derivative() at
/// `sigma / sqrt(2)`. Throws shape_error, or argument_error unless sigma is above 0.
template <readable Src, writable Dst>
void hessian_gaussian_eigenvalues(const Src& src, std::array<Dst, Src::rank()>& dst,
                                  double sigma = 1, const filter_options& options = {}) {
  constexpr const char* name = "hessian_gaussian_eigenvalues";
  const auto call = detail::begin_filter(name, src, dst[0]);
  for (const Dst& one : dst) {
    detail::require_shape(name, "dst", detail::ref_of(one).extents, call.src.extents);
  }
  const auto found = detail::gaussian_eigenvalues(call, dst.size(), sigma, options);
  for (std::size_t i = 0; i < dst.size(); ++i)
    detail::assign(name, found[i], detail::ref_of(dst[i]));
}

/// As above, into a std::array of new arrays of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto hessian_gaussian_eigenvalues(const Src& src, double sigma = 1,
                                                const filter_options& options = {}) {
  using real = detail::real_for<Src>;
  std::array<device_array<real, Src::rank()>, Src::rank()> dst;
  for (auto& one : dst) one = detail::create_result<real>("hessian_gaussian_eigenvalues", src);
  clespan::hessian_gaussian_eigenvalues(src, dst, sigma, options);
  return dst;
}

/// Brings out bright ridges and tubes: sigma^2 times minus the least of
/// hessian_gaussian_eigenvalues(), or in 3D times the geometric mean of the two least; 0 where
/// those are not negative. Throws as that function does.
template <readable Src, writable Dst>
void tubeness(const Src& src, Dst&& dst, double sigma = 1, const filter_options& options = {}) {
  const auto call = detail::begin_filter("tubeness", src, dst);
  detail::store(call.op, detail::ridge_strength(call, sigma, options), call.dst);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto tubeness(const Src& src, double sigma = 1, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("tubeness", src);
  clespan::tubeness(src, dst, sigma, options);
  return dst;
}

/// The greatest tubeness() over the sigmas from the minimum, in steps, to below the maximum.
/// Throws as that does, and argument_error if there is no such sigma.
template <readable Src, writable Dst>
void sato_filter(const Src& src, Dst&& dst, double sigma_minimum = 1, double sigma_maximum = 3,
                 double sigma_step = 1, const filter_options& options = {}) {
  detail::sato_filter(detail::begin_filter("sato_filter", src, dst), sigma_minimum, sigma_maximum,
                      sigma_step, options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto sato_filter(const Src& src, double sigma_minimum = 1, double sigma_maximum = 3,
                               double sigma_step = 1, const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("sato_filter", src);
  clespan::sato_filter(src, dst, sigma_minimum, sigma_maximum, sigma_step, options);
  return dst;
}

}  // namespace clespan
