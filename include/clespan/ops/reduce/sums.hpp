#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <string_view>

#include <clespan/engines/reduction.hpp>

namespace clespan {
namespace detail {

double real_statistic(std::string_view name, const term& src, statistic kind, std::size_t ddof = 0);

inline pixel_type widest_real(const operation& op) {
  return op.device().info.supports_double ? pixel_type::float64 : pixel_type::float32;
}

/// The sum of any values, as a real number.
double real_sum(const operation& op, const term& values);

void center_of_mass(const term& src, double* centre);

}  // namespace detail

/// The sum of all pixels. For integers it is exact, in 64 bits of their signedness, and saturates;
/// for reals it is a double. No pixels give 0.
template <readable Src>
[[nodiscard]] auto sum_of_all_pixels(const Src& src) {
  using type = detail::pixel_of<Src>;
  const detail::term values = detail::term_of(src);
  const detail::operation op("sum_of_all_pixels", values.anchor());
  const detail::reduction sum(op, values, detail::statistic::sum);
  if constexpr (std::integral<type>) {
    return sum.number<detail::whole_sum_of<type>>();
  } else {
    return sum.real_number();
  }
}

/// The mean of all pixels. Throws shape_error if there are none.
template <readable Src>
[[nodiscard]] double mean_of_all_pixels(const Src& src) {
  return detail::real_statistic("mean_of_all_pixels", detail::term_of(src),
                                detail::statistic::mean);
}

/// The sum of squared distances from the mean, divided by `n - ddof`. Throws shape_error if there
/// are no pixels, and argument_error unless `ddof` is less than their number.
template <readable Src>
[[nodiscard]] double variance_of_all_pixels(const Src& src, const deviation_options& options = {}) {
  return detail::real_statistic("variance_of_all_pixels", detail::term_of(src),
                                detail::statistic::variance, options.ddof);
}

/// The square root of variance_of_all_pixels().
template <readable Src>
[[nodiscard]] double standard_deviation_of_all_pixels(const Src& src,
                                                      const deviation_options& options = {}) {
  return std::sqrt(detail::real_statistic("standard_deviation_of_all_pixels", detail::term_of(src),
                                          detail::statistic::variance, options.ddof));
}

/// The mean position of the pixels, weighted by their values, as (z, y, x). It is NaN if they sum
/// to 0. Throws shape_error if there are none.
template <readable Src>
[[nodiscard]] std::array<double, Src::rank()> center_of_mass(const Src& src) {
  std::array<double, Src::rank()> centre{};
  detail::center_of_mass(detail::term_of(src), centre.data());
  return centre;
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/sums.ipp>
#endif
