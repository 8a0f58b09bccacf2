#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <clespan/expr/store.hpp>
#include <clespan/ops/filter/gaussian_derivative.hpp>

namespace clespan {
namespace detail {

/// The Hessian's eigenvalues over the last `axes` axes, from the greatest to the least.
std::vector<array_ref> gaussian_eigenvalues(const filter_call& call, std::size_t axes, double sigma,
                                            const filter_options& options);

/// Sato's measure at one scale. A volume of one plane counts as a 2D image.
term ridge_strength(const filter_call& call, double sigma, const filter_options& options);

void sato_filter(const filter_call& call, double minimum, double maximum, double step,
                 const filter_options& options);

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

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/ridges.ipp>
#endif
