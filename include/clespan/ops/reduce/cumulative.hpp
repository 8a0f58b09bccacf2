#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <clespan/base/statistic.hpp>
#include <clespan/frame/declare.hpp>

namespace clespan {

namespace detail {
template <class T>
using running_total_of = std::conditional_t<std::integral<T>, whole_sum_of<T>, T>;

void accumulate_along(call& user, statistic kind, std::int64_t axis);
}  // namespace detail

/// Each pixel plus all before it along `axis`, where 0 is the slowest and -1 the fastest. Integers
/// give exact sums in 64 bits, which saturate. NaN is left out. Throws argument_error if there is
/// no such axis.
CLESPAN_OPERATION(cumulative_sum, (const Src& src), (whole<std::int64_t> axis),
                  returns<running_total_of<pixel_of<Src>>>, detail::accumulate_along, src,
                  statistic::sum, axis);

/// As cumulative_sum(), with products.
CLESPAN_OPERATION(cumulative_product, (const Src& src), (whole<std::int64_t> axis),
                  returns<running_total_of<pixel_of<Src>>>, detail::accumulate_along, src,
                  statistic::product, axis);

/// The least pixel so far along `axis`, in the input's type. Otherwise as cumulative_sum().
CLESPAN_OPERATION(cumulative_min, (const Src& src), (whole<std::int64_t> axis),
                  returns<pixel_of<Src>>, detail::accumulate_along, src, statistic::minimum, axis);

/// The greatest pixel so far along `axis`, in the input's type. Otherwise as cumulative_sum().
CLESPAN_OPERATION(cumulative_max, (const Src& src), (whole<std::int64_t> axis),
                  returns<pixel_of<Src>>, detail::accumulate_along, src, statistic::maximum, axis);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/reduce/impl/cumulative.ipp>
#endif
