#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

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

CLESPAN_DECL std::vector<array_ref> gaussian_eigenvalues(const filter_call& call, std::size_t axes,
                                                         double sigma,
                                                         const filter_options& options) {
  const operation& op = call.op;
  const bool valid = sigma > 0 && sigma <= 1000;
  if (!valid) {
    fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be above 0, up to 1000"});
  }
  // Two first derivatives in turn, each with half the variance, make a second.
  const auto half = [&](bool differentiates) {
    return derivative_weights(sigma / std::sqrt(2.0), differentiates ? 1 : 0,
                              derivative_scale::clesperanto);
  };
  const auto element = [&](std::size_t row, std::size_t column) {
    std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      along[axis] = composed(half(axis == row), half(axis == column));
    }
    array_ref values = op.temporary(call.real_type(), call.src.extents);
    filter_separably(op, call.src, values, along, options);
    return values;
  };
  std::vector<array_ref> diagonal(axes);
  for (std::size_t axis = 0; axis < axes; ++axis) diagonal[axis] = element(axis, axis);
  if (axes == 1 || call.src.size() == 0) return diagonal;

  const array_ref xy = element(0, 1);
  const array_ref xz = axes == 3 ? element(0, 2) : xy;
  const array_ref yz = axes == 3 ? element(1, 2) : xy;
  constexpr std::size_t block_pixels = 1024;
  macros definitions;
  definitions.type("WORK", xy.type).set("BLOCK_PIXELS", block_pixels);
  op.run(op.build({&kernels::eigenvalues_cl, &kernels::diagonalise_cl}, definitions), "diagonalise",
         divide_up(xy.size(), block_pixels),
         {writes(diagonal[0]), writes(diagonal[1]), writes(diagonal.back()), reads(xy), reads(xz),
          reads(yz), std::uint64_t{xy.size()}, static_cast<cl_int>(axes)});
  return diagonal;
}

CLESPAN_DECL term ridge_strength(const filter_call& call, double sigma,
                                 const filter_options& options) {
  const std::size_t rank = call.src.extents.size();
  const std::size_t axes = rank == 3 && !call.spans(2) ? 2 : rank;
  const std::vector<array_ref> found = gaussian_eigenvalues(call, axes, sigma, options);
  const pixel_type real = call.real_type();
  const term depth = axes == 3
                         ? formula(real, "a >= 0 ? 0 : sqrt(-a) * sqrt(-b)", {found[1], found[2]})
                         : formula(real, "a >= 0 ? 0 : -a", {found.back()});
  return depth * (sigma * sigma);
}

CLESPAN_DECL void sato_filter(const filter_call& call, double minimum, double maximum, double step,
                              const filter_options& options) {
  constexpr double most_scales = 1000;
  const bool valid = minimum < maximum && step > 0 && (maximum - minimum) / step <= most_scales;
  if (!valid) {
    fail<argument_error>({call.op.name(), ": sigmas from ", minimum, " to below ", maximum,
                          " in steps of ", step, " are not 1 to 1000 scales"});
  }
  // A last step that falls short of the maximum only by rounding is left out too.
  const auto scales = static_cast<int>(std::ceil(((maximum - minimum) / step) - 1e-6));
  const array_ref strongest = stored(call.op, ridge_strength(call, minimum, options));
  for (int scale = 1; scale < scales; ++scale) {
    const term strength = ridge_strength(call, minimum + (scale * step), options);
    store(call.op, combine(binary::maximum, strongest, strength), strongest);
  }
  convert_pixels(call.op, strongest, call.dst, rounding::to_nearest);
}

}  // namespace clespan::detail
