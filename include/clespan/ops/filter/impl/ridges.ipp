#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>
#include <clespan/ops/filter/ridges.hpp>

namespace clespan::detail {

/// The weights that do what `first` and then `second` do.
CLESPAN_DECL axis_weights composed(const axis_weights& first, const axis_weights& second) {
  axis_weights both(first.size() + second.size() - 1);
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) both[i + j] += first[i] * second[j];
  }
  return both;
}

/// The weights of the orders 0, 1 and 2. Throws argument_error for a bad sigma.
CLESPAN_DECL std::array<axis_weights, 3> hessian_weights(const operation& op, double sigma,
                                                         const derivative_options& options) {
  const bool valid = sigma > 0 && sigma <= limit::hessian_sigma;
  if (!valid) {
    fail<argument_error>(
        {op.name(), ": sigma is ", sigma, ", but must be above 0, up to ", limit::hessian_sigma});
  }
  if (options.scale != derivative_scale::clesperanto) {
    return {derivative_weights(op, sigma, 0, options), derivative_weights(op, sigma, 1, options),
            derivative_weights(op, sigma, 2, options)};
  }
  // clEsperanto takes two derivatives in turn, each with half the variance.
  const axis_weights smooth = derivative_weights(op, sigma / std::sqrt(2.0), 0, options);
  const axis_weights slope = derivative_weights(op, sigma / std::sqrt(2.0), 1, options);
  return {composed(smooth, smooth), composed(slope, smooth), composed(slope, slope)};
}

CLESPAN_DECL void declare_hessian(const filter_call& call, double sigma,
                                  const derivative_options& options) {
  call.user->reaches(derivative_reach(hessian_weights(call.op, sigma, options)[2], options),
                     options.border);
}

/// Fills a plain buffer for each axis with the eigenvalues, from the greatest to the least.
CLESPAN_DECL void find_gaussian_eigenvalues(const filter_call& call,
                                            std::span<const array_ref> diagonal, double sigma,
                                            const derivative_options& options) {
  const operation& op = call.op;
  const std::size_t axes = diagonal.size();
  const std::array<axis_weights, 3> of_order = hessian_weights(op, sigma, options);
  const array_ref src =
      without_gaps(call, {sigma, sigma, sigma}, {of_order[2], of_order[2], of_order[2]}, options);
  const auto element = [&](std::size_t row, std::size_t column, const array_ref& into) {
    std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
    for (std::size_t axis = 0; axis < axes; ++axis)
      along[axis] = of_order[(axis == row ? 1U : 0U) + (axis == column ? 1U : 0U)];
    filter_separably(op, src, into, along, {options.border, options.constant});
    return into;
  };
  for (std::size_t axis = 0; axis < axes; ++axis) element(axis, axis, diagonal[axis]);
  if (axes == 1) return;

  const auto room = [&] { return op.temporary(diagonal[0].type, src.extents); };
  const array_ref xy = element(0, 1, room());
  const array_ref xz = axes == 3 ? element(0, 2, room()) : xy;
  const array_ref yz = axes == 3 ? element(1, 2, room()) : xy;
  const std::size_t block = op.tuning().eigenvalue_block;
  macros definitions;
  definitions.type("WORK", xy.type).set("BLOCK_PIXELS", block);
  op.run(op.build({&kernels::eigenvalues_cl, &kernels::diagonalise_cl}, definitions), "diagonalise",
         {divide_up(xy.size(), block), 128 * block},
         {writes(diagonal[0]), writes(diagonal[1]), writes(diagonal.back()), reads(xy), reads(xz),
          reads(yz), std::uint64_t{xy.size()}, static_cast<cl_int>(axes)});
}

/// Sato's measure at one scale, of an image that has pixels.
CLESPAN_DECL term ridge_strength(const filter_call& call, double sigma,
                                 const derivative_options& options) {
  const pixel_type real = call.real_type();
  std::vector<array_ref> found(call.src.extents.size());
  for (array_ref& values : found) values = call.op.temporary(real, call.src.extents);
  find_gaussian_eigenvalues(call, found, sigma, options);
  const term depth = found.size() == 3
                         ? formula(real, "a >= 0 ? 0 : sqrt(-a) * sqrt(-b)", {found[1], found[2]})
                         : formula(real, "a >= 0 ? 0 : -a", {found.back()});
  return depth * (sigma * sigma);
}

CLESPAN_DECL void hessian_gaussian_eigenvalues(const filter_call& call,
                                               std::span<array_ref> outputs, double sigma,
                                               const derivative_options& options) {
  declare_hessian(call, sigma, options);
  write_outputs(call, outputs, call.src.extents.size(), call.real_type(),
                [&](std::span<const array_ref> out) {
                  find_gaussian_eigenvalues(call, out, sigma, options);
                });
}

CLESPAN_DECL void tubeness(const filter_call& call, double sigma,
                           const derivative_options& options) {
  declare_hessian(call, sigma, options);
  if (call.src.size() > 0) store(call.op, ridge_strength(call, sigma, options), call.dst);
}

CLESPAN_DECL void sato_filter(const filter_call& call, double minimum, double maximum, double step,
                              const derivative_options& options) {
  const bool valid =
      minimum < maximum && step > 0 && (maximum - minimum) / step <= limit::ridge_scales;
  if (!valid) {
    fail<argument_error>({call.op.name(), ": sigmas from ", minimum, " to below ", maximum,
                          " in steps of ", step, " are not 1 to ", limit::ridge_scales, " scales"});
  }
  // A last step that falls short of the maximum only by rounding is left out too.
  const auto scales = static_cast<int>(std::ceil(((maximum - minimum) / step) - 1e-6));
  declare_hessian(call, scales > 1 ? minimum + ((scales - 1) * step) : minimum, options);
  call.write_as(call.real_type(), rounding::to_nearest, [&](const array_ref& strongest) {
    store(call.op, ridge_strength(call, minimum, options), strongest);
    for (int scale = 1; scale < scales; ++scale) {
      const term strength = ridge_strength(call, minimum + (scale * step), options);
      store(call.op, combine(binary::maximum, strongest, strength), strongest);
    }
  });
}

}  // namespace clespan::detail
