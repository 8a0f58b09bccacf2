#pragma once

#include <span>

#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/stencil.hpp>
#include <clespan/expr/store.hpp>

namespace clespan {
namespace detail {

array_ref blurred(const filter_call& call, std::span<const double> sigmas,
                  const filter_options& options);

/// `dst = foreground how background`, where the background is a blur of the call's input.
void remove_background(const filter_call& call, const array_ref& foreground, binary how,
                       std::span<const double> sigmas, const filter_options& options);

}  // namespace detail

/// The gaussian_blur() with `sigma1` minus that with `sigma2`. Throws as gaussian_blur() does.
template <readable Src, writable Dst>
void difference_of_gaussian(const Src& src, Dst&& dst, const per_axis<double, Src::rank()>& sigma1,
                            const per_axis<double, Src::rank()>& sigma2,
                            const filter_options& options = {}) {
  const auto call = detail::begin_filter("difference_of_gaussian", src, dst);
  detail::remove_background(call, detail::blurred(call, sigma1.values(), options),
                            detail::binary::subtract, sigma2.values(), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto difference_of_gaussian(const Src& src,
                                          const per_axis<double, Src::rank()>& sigma1,
                                          const per_axis<double, Src::rank()>& sigma2,
                                          const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("difference_of_gaussian", src);
  clespan::difference_of_gaussian(src, dst, sigma1, sigma2, options);
  return dst;
}

/// The image minus its gaussian_blur(). Throws as that does.
template <readable Src, writable Dst>
void subtract_gaussian_background(const Src& src, Dst&& dst,
                                  const per_axis<double, Src::rank()>& sigma = 2,
                                  const filter_options& options = {}) {
  const auto call = detail::begin_filter("subtract_gaussian_background", src, dst);
  detail::remove_background(call, call.src, detail::binary::subtract, sigma.values(), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto subtract_gaussian_background(const Src& src,
                                                const per_axis<double, Src::rank()>& sigma = 2,
                                                const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("subtract_gaussian_background", src);
  clespan::subtract_gaussian_background(src, dst, sigma, options);
  return dst;
}

/// The image divided by its gaussian_blur(). Throws as that does.
template <readable Src, writable Dst>
void divide_by_gaussian_background(const Src& src, Dst&& dst,
                                   const per_axis<double, Src::rank()>& sigma = 2,
                                   const filter_options& options = {}) {
  const auto call = detail::begin_filter("divide_by_gaussian_background", src, dst);
  detail::remove_background(call, call.src, detail::binary::divide, sigma.values(), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src>
[[nodiscard]] auto divide_by_gaussian_background(const Src& src,
                                                 const per_axis<double, Src::rank()>& sigma = 2,
                                                 const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("divide_by_gaussian_background", src);
  clespan::divide_by_gaussian_background(src, dst, sigma, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/background.ipp>
#endif
