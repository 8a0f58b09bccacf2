#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <clespan/engines/missing.hpp>
#include <clespan/engines/separable.hpp>
#include <clespan/frame/filter_call.hpp>
#include <clespan/ops/filter/convolve.hpp>
#include <clespan/ops/filter/convolve1d.hpp>

namespace clespan::detail {

/// What decides how a list of weights is applied.
struct weight_sums {
  double total = 0;
  double magnitudes = 0;
  bool are_whole = true;
};

CLESPAN_DECL weight_sums checked_sums(const operation& op, const axis_weights& weights) {
  if (weights.empty()) fail<argument_error>({op.name(), ": weights is empty"});
  weight_sums sums;
  for (const double weight : weights) {
    if (!std::isfinite(weight))
      fail<argument_error>({op.name(), ": weights holds ", weight, ", but must be finite"});
    sums.total += weight;
    sums.magnitudes += std::abs(weight);
    sums.are_whole = sums.are_whole && has_value<std::int64_t>(weight);
  }
  return sums;
}

/// Whether the sums are integers that real arithmetic could miss.
CLESPAN_DECL bool needs_integer_sums(const filter_call& call, const weight_sums& sums) {
  const int digits = call.precise_type() == pixel_type::float64 ? 53 : 24;
  const int spare = digits - (8 * static_cast<int>(call.src.pixel_bytes()));
  return sums.are_whole && call.sum_type() == pixel_type::int64 &&
         sums.magnitudes > std::ldexp(1.0, spare);
}

CLESPAN_DECL void weigh_in_integers(call& user, const axis_weights& weights, weighing way,
                                    std::size_t axis, std::int64_t origin,
                                    const filter_options& options) {
  std::vector<std::int64_t> numbers;
  for (const double weight : weights) numbers.push_back(static_cast<std::int64_t>(weight));
  dims extents(user.extents().size(), 1);
  std::vector<std::int64_t> origins(extents.size());
  extents[axis] = numbers.size();
  origins[axis] = origin;
  const array_ref kernel =
      upload(user.op.line(), pixel_type::int64, numbers.data(), numbers.size(), user.op.name());
  weigh_by_kernel(user, reshape_of(kernel, extents), way, origins, options);
}

CLESPAN_DECL void weigh_along(call& user, const std::vector<double>& weights, weighing way,
                              std::int64_t axis, std::int64_t origin,
                              const filter_options& options) {
  const std::size_t named = named_axis(user, axis);
  const weight_sums sums = checked_sums(user.op, weights);
  axis_window placed = checked_window(user.op, static_cast<std::int64_t>(weights.size()), origin);
  std::vector<double> reach(user.extents().size());
  reach[named] = placed.reach();
  user.reaches(reach, options.border);
  const filter_call call = as_filter(user);
  refuse_skip_nan(call.op, call.src, options);
  if (needs_integer_sums(call, sums)) {
    weigh_in_integers(user, weights, way, named, origin, options);
    return;
  }
  // If the axis has extent 1, all weights lie on its one pixel.
  const std::size_t own = call.from_x(named).value_or(0);
  std::array<axis_weights, 3> along{{{1}, {1}, {1}}};
  along.at(own) = weights;
  if (!call.from_x(named)) {
    along[0] = {sums.total};
    placed = 0;
  } else if (way == weighing::convolution) {
    std::reverse(along.at(own).begin(), along.at(own).end());
    placed = {placed.after, placed.before};
  }
  // Weights that cancel would lose an image's detail beside its offset, unless they are -1 and 1.
  const bool cancel =
      std::abs(sums.total) < 1e-14 * sums.magnitudes && (!sums.are_whole || sums.magnitudes > 2);
  call.write_as(call.precise_type(), rounding::to_nearest, [&](const array_ref& out) {
    if (cancel) {
      filter_differences(call.op, call.src, out, own, along.at(own), placed.origin(), options);
    } else {
      axis_origins origins{};
      origins.at(own) = placed.origin();
      filter_separably(call.op, call.src, out, along, options, origins);
    }
  });
}

}  // namespace clespan::detail
