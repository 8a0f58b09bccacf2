#pragma once

#include <array>

#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

/// A Gaussian's derivative of order 0, 1 or 2 along one axis. Sigma 0 gives the single weight 1.
axis_weights derivative_weights(double sigma, int order, derivative_scale scale);

/// How far a pixel's result reaches with these weights, in all.
double derivative_reach(const axis_weights& weights, const derivative_options& options);

/// The call's input; with `skip_nan`, a copy in which the NaN that lie within reach of a number are
/// filled in. `sigmas` and `weights` are for the axes from x on.
array_ref without_gaps(const filter_call& call, const std::array<double, 3>& sigmas,
                       const std::array<axis_weights, 3>& weights,
                       const derivative_options& options);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/filter/impl/derivative_weights.ipp>
#endif
