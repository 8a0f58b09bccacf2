#pragma once

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

/// The choices of unsharp_mask(): those of all filters, with scikit-image's border.
struct unsharp_options {
  clespan::border border = clespan::border::reflect;
  double constant = 0;    ///< The value beyond the edge for border::constant.
  bool skip_nan = false;  ///< Leaves NaN out of the blur, so that it does not spread.
};

namespace detail {
void unsharp_mask(const filter_call& call, axis_values radius, double amount,
                  const unsharp_options& options);
}  // namespace detail

/// Sharpens: src + amount (src - gaussian_blur(src, radius)). The result is real, and is not
/// clipped. Throws argument_error for a negative or NaN radius, or an amount that is not finite.
CLESPAN_OPERATION(unsharp_mask, (const Src& src),
                  (const per_axis<double, Src::rank()>& radius = 1, double amount = 1,
                   const unsharp_options& options = {}),
                  batched<real_for<Src>>, detail::unsharp_mask, src, radius, amount, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/restoration/impl/unsharp_mask.ipp>
#endif
