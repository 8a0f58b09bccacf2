#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <clespan/ops/filter/gaussian_derivative.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>

namespace clespan::detail {

CLESPAN_DECL void gaussian_derivative(const filter_call& call, axis_values sigma, axis_values order,
                                      const derivative_options& options) {
  const bool names_axes =
      std::adjacent_find(order.begin(), order.end(), std::not_equal_to()) != order.end();
  std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
  std::array<double, 3> sigmas{};
  std::size_t from_x = call.src.extents.size();
  const dims kept = call.kept_axes();
  std::vector<double> reach;
  bool is_zero = false;
  for (std::size_t axis = 0; axis < sigma.size(); ++axis) {
    if (order[axis] != 0 && order[axis] != 1 && order[axis] != 2) {
      fail<argument_error>({call.op.name(), ": order is ", order[axis], ", but must be 0, 1 or 2"});
    }
    axis_weights weights = derivative_weights(checked_sigma(call.op, sigma[axis]),
                                              static_cast<int>(order[axis]), options.scale);
    reach.push_back(derivative_reach(weights, options));
    if (std::find(kept.begin(), kept.end(), axis) != kept.end()) {
      along[--from_x] = std::move(weights);
      sigmas[from_x] = sigma[axis];
    } else if (names_axes && order[axis] > 0 && sigma[axis] > 0) {
      is_zero = true;  // asked for along an axis of extent 1, on which nothing changes
    }
  }
  call.user->reaches(reach, options.border);
  if (is_zero) {
    store(call.op, 0, call.dst);
    return;
  }
  filter_separably(call.op, without_gaps(call, sigmas, along, options), call.dst, along,
                   {options.border, options.constant});
}

}  // namespace clespan::detail
