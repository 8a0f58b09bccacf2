#pragma once

#include <clespan/engines/window.hpp>

namespace clespan {
namespace detail {

void filter_convolve(const filter_call& call, const array_ref& kernel,
                     const filter_options& options);

void filter_correlation(const filter_call& call, const array_ref& kernel,
                        const filter_options& options);

}  // namespace detail

/// The sum over k of `kernel[k] * src[p + c - k]`, where c is half the kernel's extents, rounded
/// down: an impulse becomes the kernel. Integers give an integer `dst` exactly. Throws shape_error
/// if `src` and `dst` differ in shape or the kernel is empty, and argument_error if it has more
/// than 2^22 pixels.
template <readable Src, readable Kernel, writable Dst>
void convolve(const Src& src, const Kernel& kernel, Dst&& dst, const filter_options& options = {}) {
  detail::require_same_rank<Src, Kernel>();
  detail::filter_convolve(detail::begin_filter("convolve", src, dst), detail::ref_of(kernel),
                          options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src, readable Kernel>
[[nodiscard]] auto convolve(const Src& src, const Kernel& kernel,
                            const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("convolve", src);
  clespan::convolve(src, kernel, dst, options);
  return dst;
}

/// `sum(a * b) / sqrt(sum(a * a) * sum(b * b))`, where b is the kernel and a the pixels under it
/// when its centre lies on the pixel. Means are not removed, and where a or b is all zeros the
/// result is NaN. Throws as convolve() does.
template <readable Src, readable Kernel, writable Dst>
void local_cross_correlation(const Src& src, const Kernel& kernel, Dst&& dst,
                             const filter_options& options = {}) {
  detail::require_same_rank<Src, Kernel>();
  detail::filter_correlation(detail::begin_filter("local_cross_correlation", src, dst),
                             detail::ref_of(kernel), options);
}

/// As above, into a new array of float, or of double for double pixels.
template <readable Src, readable Kernel>
[[nodiscard]] auto local_cross_correlation(const Src& src, const Kernel& kernel,
                                           const filter_options& options = {}) {
  auto dst = detail::create_result<detail::real_for<Src>>("local_cross_correlation", src);
  clespan::local_cross_correlation(src, kernel, dst, options);
  return dst;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/convolve.ipp>
#endif
