#pragma once

#include <array>
#include <span>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/frame/several_outputs.hpp>

namespace clespan {

namespace detail {
void hessian_gaussian_eigenvalues(const filter_call& call, std::span<array_ref> outputs,
                                  double sigma, const derivative_options& options);
void tubeness(const filter_call& call, double sigma, const derivative_options& options);
void sato_filter(const filter_call& call, double minimum, double maximum, double step,
                 const derivative_options& options);
}  // namespace detail

/// The eigenvalues of the matrix of second gaussian_derivative()s at the scale `sigma`, in the
/// order of hessian_eigenvalues(). Throws argument_error unless sigma is above 0, up to 1000.
template <readable Src>
[[nodiscard]] auto hessian_gaussian_eigenvalues(const Src& src, double sigma = 1,
                                                const derivative_options& options = {}) {
  return detail::run_for_each_axis<detail::real_for<Src>>(
      "hessian_gaussian_eigenvalues", detail::hessian_gaussian_eigenvalues, src, sigma, options);
}
template <readable Src, writable Dst>
void hessian_gaussian_eigenvalues(const Src& src, std::array<Dst, Src::rank()>& dst,
                                  double sigma = 1, const derivative_options& options = {}) {
  detail::run_into_each("hessian_gaussian_eigenvalues", dst, detail::hessian_gaussian_eigenvalues,
                        src, sigma, options);
}
CLESPAN_EXPLAIN_MISTAKES(hessian_gaussian_eigenvalues);

/// Brings out bright ridges and tubes: sigma^2 times minus the least of
/// hessian_gaussian_eigenvalues(), or in 3D times the geometric mean of the two least; 0 where
/// those are not negative. The result is real. Throws as that function does.
CLESPAN_OPERATION(tubeness, (const Src& src),
                  (double sigma = 1, const derivative_options& options = {}),
                  returns<real_for<Src>>, detail::tubeness, src, sigma, options);

/// The greatest tubeness() over the sigmas from the minimum, in steps, to below the maximum. Throws
/// as that does, and argument_error if there is no such sigma.
CLESPAN_OPERATION(sato_filter, (const Src& src),
                  (double sigma_minimum = 1, double sigma_maximum = 3, double sigma_step = 1,
                   const derivative_options& options = {}),
                  returns<real_for<Src>>, detail::sato_filter, src, sigma_minimum, sigma_maximum,
                  sigma_step, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/ridges.ipp>
#endif
