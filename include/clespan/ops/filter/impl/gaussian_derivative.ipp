#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <clespan/ops/filter/gaussian.hpp>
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
    axis_weights weights =
        derivative_weights(call.op, sigma[axis], static_cast<int>(order[axis]), options);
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

/// Derivatives of one order along single axes, each of which is blurred along the others.
class partial_derivatives {
 public:
  /// Declares the reach. `sigma` is for each of the user's axes.
  partial_derivatives(const filter_call& call, axis_values sigma, int order,
                      const derivative_options& options);

  /// Whether an axis, counted from x, has a derivative: it counts, and its sigma is above 0.
  [[nodiscard]] bool has(std::size_t axis) const { return sigmas_.at(axis) > 0; }

  /// Into any array of the image's shape.
  void along(std::size_t axis, const array_ref& dst) const;

 private:
  const filter_call* call_;
  derivative_options options_;
  std::array<double, 3> sigmas_{};
  std::array<axis_weights, 3> blurs_{{{1.0}, {1.0}, {1.0}}};
  std::array<axis_weights, 3> derivatives_ = blurs_;
  array_ref src_;
};

CLESPAN_DECL partial_derivatives::partial_derivatives(const filter_call& call, axis_values sigma,
                                                      int order, const derivative_options& options)
    : call_(&call), options_(options) {
  std::vector<double> reach;
  for (std::size_t axis = 0; axis < sigma.size(); ++axis) {
    axis_weights weights = derivative_weights(call.op, sigma[axis], order, options);
    reach.push_back(derivative_reach(weights, options));
    if (const auto own = call.from_x(axis)) {
      sigmas_.at(*own) = sigma[axis];
      blurs_.at(*own) = derivative_weights(call.op, sigma[axis], 0, options);
      derivatives_.at(*own) = std::move(weights);
    }
  }
  call.user->reaches(reach, options.border);
  src_ = without_gaps(call, sigmas_, derivatives_, options);
}

// The derivative comes first, so that the blurs see no offset.
CLESPAN_DECL void partial_derivatives::along(std::size_t axis, const array_ref& dst) const {
  const operation& op = call_->op;
  const filter_options edge{options_.border, options_.constant};
  std::array<axis_weights, 3> others = blurs_;
  if (options_.scale != derivative_scale::per_pixel) {
    others.at(axis) = derivatives_.at(axis);
    filter_separably(op, src_, dst, others, edge);
    return;
  }
  const auto derive = [&](const array_ref& out) {
    filter_differences(op, src_, out, axis, derivatives_.at(axis), 0, edge);
  };
  others.at(axis) = {1.0};
  if (others[0].size() * others[1].size() * others[2].size() == 1) {
    write_result(op, dst, call_->precise_type(), rounding::to_nearest, derive, {&src_});
    return;
  }
  const array_ref derived = op.temporary(call_->real_type(), src_.extents);
  write_result(op, derived, call_->precise_type(), rounding::to_nearest, derive);
  filter_separably(op, derived, dst, others, {edge.border, 0 * edge.constant});
}

CLESPAN_DECL void combine_derivatives(const filter_call& call, int order, axis_values sigma,
                                      const derivative_options& options) {
  const partial_derivatives parts(call, sigma, order, options);
  std::optional<term> sum;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!parts.has(axis)) continue;
    const array_ref part = call.op.temporary(call.real_type(), call.src.extents);
    parts.along(axis, part);
    const term next = order == 1 ? formula(part.type, "a * a", {part}) : term(part);
    sum = sum ? *sum + next : next;
  }
  if (!sum) {
    store(call.op, 0, call.dst);
  } else {
    store(call.op, order == 1 ? formula(call.real_type(), "sqrt(a)", {*sum}) : *sum, call.dst);
  }
}

CLESPAN_DECL void gaussian_filter1d(const filter_call& call, double sigma, std::int64_t axis,
                                    std::int64_t order, const derivative_options& options) {
  const std::size_t named = named_axis(*call.user, axis);
  std::vector<double> sigmas(call.user->extents().size());
  sigmas[named] = checked_sigma(call.op, sigma);
  const std::int64_t highest = options.scale == derivative_scale::clesperanto ? 2 : 4;
  if (order < 0 || order > highest) {
    fail<argument_error>(
        {call.op.name(), ": order is ", order, ", but must be from 0 to ", highest});
  }
  if (order == 0) {
    filter_options blurring{
        options.border, options.constant, options.skip_nan, {}, options.truncate};
    // scipy rounds the radius. A wide blur ends softly, and is faster so.
    if (!blurring.truncate && sigma < gaussian_cascade::least_sigma) blurring.truncate = 4;
    gaussian_blur(call, sigmas, blurring);
    return;
  }
  if (sigma == 0)
    fail<argument_error>({call.op.name(), ": sigma is 0, but a derivative needs more"});
  const partial_derivatives parts(call, sigmas, static_cast<int>(order), options);
  if (const auto own = call.from_x(named)) {
    parts.along(*own, call.dst);
  } else {
    store(call.op, 0, call.dst);
  }
}

}  // namespace clespan::detail
