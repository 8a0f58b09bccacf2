#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
void difference_of_gaussian(const filter_call& call, axis_values sigma1, axis_values sigma2,
                            const filter_options& options);
void remove_background(const filter_call& call, binary how, axis_values sigma,
                       const filter_options& options);
}  // namespace detail

/// The gaussian_blur() with `sigma1` minus that with `sigma2`. The result is real. Throws as
/// gaussian_blur() does.
CLESPAN_OPERATION(difference_of_gaussian, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma1,
                   const per_axis<double, Src::rank()>& sigma2, const filter_options& options = {}),
                  batched<real_for<Src>>, detail::difference_of_gaussian, src, sigma1, sigma2,
                  options);

/// The image minus its gaussian_blur(). The result is real. Throws as that does.
CLESPAN_OPERATION(subtract_gaussian_background, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma = 2,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::remove_background, src, binary::subtract, sigma,
                  options);

/// The image divided by its gaussian_blur(). The result is real. Throws as that does.
CLESPAN_OPERATION(divide_by_gaussian_background, (const Src& src),
                  (const per_axis<double, Src::rank()>& sigma = 2,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::remove_background, src, binary::divide, sigma,
                  options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/background.ipp>
#endif
