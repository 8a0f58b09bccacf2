#pragma once

#include <cstdint>
#include <vector>

#include <clespan/base/border.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/filter/origin.hpp>

namespace clespan {

namespace detail {
void weigh_along(call& user, const std::vector<double>& weights, weighing way, std::int64_t axis,
                 std::int64_t origin, const filter_options& options);
}  // namespace detail

/// The sum over k of `weights[k] * src[p - c + k]` along one axis, where c is half their number,
/// rounded down. A negative axis counts from the end. The result is real, but integers and whole
/// weights give an integer `dst` exactly. Throws argument_error for a bad axis, and unless there
/// are 1 to 2^22 finite weights.
CLESPAN_OPERATION(correlate1d, (const Src& src),
                  (const std::vector<double>& weights, whole<std::int64_t> axis,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::weigh_along, spatial(src), weights,
                  weighing::correlation, axis, std::int64_t{0}, options);

/// As above, with `origin` added to c. Throws argument_error if there is then no weight c.
CLESPAN_FORMS(correlate1d, (readable_or_frames Src), (const Src& src),
              (const std::vector<double>& weights, whole<std::int64_t> axis,
               whole<std::int64_t> origin, const filter_options& options = {}),
              batched<real_for<Src>>, detail::weigh_along, spatial(src), weights,
              weighing::correlation, axis, origin, options);

/// The sum over k of `weights[k] * src[p + c - k]`, and otherwise as correlate1d().
CLESPAN_OPERATION(convolve1d, (const Src& src),
                  (const std::vector<double>& weights, whole<std::int64_t> axis,
                   const filter_options& options = {}),
                  batched<real_for<Src>>, detail::weigh_along, spatial(src), weights,
                  weighing::convolution, axis, std::int64_t{0}, options);

/// As above, with `origin` added to c. Throws argument_error if there is then no weight c.
CLESPAN_FORMS(convolve1d, (readable_or_frames Src), (const Src& src),
              (const std::vector<double>& weights, whole<std::int64_t> axis,
               whole<std::int64_t> origin, const filter_options& options = {}),
              batched<real_for<Src>>, detail::weigh_along, spatial(src), weights,
              weighing::convolution, axis, origin, options);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/convolve1d.ipp>
#endif
