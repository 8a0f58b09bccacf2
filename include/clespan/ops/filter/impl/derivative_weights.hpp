#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <clespan/engines/gaussian.hpp>
#include <clespan/frame/filter_call.hpp>

namespace clespan::detail {

/// A Gaussian's derivative along one axis, of an order up to 4, or in clEsperanto's scale up to 2.
/// Sigma 0 gives the single weight 1. Without a `radius`, they reach as far as the scale has it.
axis_weights derivative_weights(double sigma, int order, derivative_scale scale,
                                std::optional<std::size_t> radius = {});

/// As above, with the options' scale and `truncate`. Throws argument_error if that or sigma is bad.
axis_weights derivative_weights(const operation& op, double sigma, int order,
                                const derivative_options& options);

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
