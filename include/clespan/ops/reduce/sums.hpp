#pragma once

#include <array>
#include <concepts>
#include <span>
#include <type_traits>

#include <clespan/frame/declare.hpp>
#include <clespan/ops/reduce/deviation_options.hpp>

namespace clespan {

namespace detail {
template <class T>
using total_of = std::conditional_t<std::integral<T>, whole_sum_of<T>, double>;

scalar sum_of_all_pixels(call& call);
scalar product_of_all_pixels(call& call);
double mean_of_all_pixels(call& call);
double variance_of_all_pixels(call& call, const deviation_options& options);
double standard_deviation_of_all_pixels(call& call, const deviation_options& options);
double center_of_mass(call& call, std::span<double> centre);
}  // namespace detail

/// The sum of all pixels. For integers it is exact, in 64 bits of their signedness, and saturates;
/// for reals it is a double. No pixels give 0. Like all reductions, it leaves NaN out.
template <readable Src>
[[nodiscard]] auto sum_of_all_pixels(const Src& src) {
  return detail::run_for_answer("sum_of_all_pixels", detail::sum_of_all_pixels, src)
      .template as<detail::total_of<detail::pixel_of<Src>>>();
}
CLESPAN_EXPLAIN_MISTAKES(sum_of_all_pixels);

/// The product of all pixels, in the type of their sum. Only the result can overflow, and integers
/// then saturate. No pixels give 1.
template <readable Src>
[[nodiscard]] auto product_of_all_pixels(const Src& src) {
  return detail::run_for_answer("product_of_all_pixels", detail::product_of_all_pixels, src)
      .template as<detail::total_of<detail::pixel_of<Src>>>();
}
CLESPAN_EXPLAIN_MISTAKES(product_of_all_pixels);

/// The mean of all pixels. Throws shape_error if there are none.
template <readable Src>
[[nodiscard]] double mean_of_all_pixels(const Src& src) {
  return detail::run_for_answer("mean_of_all_pixels", detail::mean_of_all_pixels, src);
}
CLESPAN_EXPLAIN_MISTAKES(mean_of_all_pixels);

/// The sum of squared distances from the mean, divided by `n - ddof`. Throws shape_error if there
/// are no pixels, and argument_error unless `ddof` is less than their number.
template <readable Src>
[[nodiscard]] double variance_of_all_pixels(const Src& src, const deviation_options& options = {}) {
  return detail::run_for_answer("variance_of_all_pixels", detail::variance_of_all_pixels, src,
                                options);
}
CLESPAN_EXPLAIN_MISTAKES(variance_of_all_pixels);

/// The square root of variance_of_all_pixels().
template <readable Src>
[[nodiscard]] double standard_deviation_of_all_pixels(const Src& src,
                                                      const deviation_options& options = {}) {
  return detail::run_for_answer("standard_deviation_of_all_pixels",
                                detail::standard_deviation_of_all_pixels, src, options);
}
CLESPAN_EXPLAIN_MISTAKES(standard_deviation_of_all_pixels);

/// The mean position of the pixels, weighted by their values, as (z, y, x). It is NaN if they sum
/// to 0. Throws shape_error if there are none.
template <readable Src>
[[nodiscard]] std::array<double, Src::rank()> center_of_mass(const Src& src) {
  std::array<double, Src::rank()> centre{};
  detail::run_for_answer("center_of_mass", detail::center_of_mass, src, std::span<double>(centre));
  return centre;
}
CLESPAN_EXPLAIN_MISTAKES(center_of_mass);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/sums.ipp>
#endif
