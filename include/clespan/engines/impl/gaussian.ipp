#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/gaussian.hpp>
#include <clespan/engines/missing.hpp>

namespace clespan::detail {

CLESPAN_DECL double checked_sigma(const operation& op, double sigma) {
  if (std::isnan(sigma) || sigma < 0 || sigma > limit::sigma) {
    fail<argument_error>({op.name(), ": sigma is ", sigma, ", but must be from 0 to 1000000"});
  }
  return sigma;
}

CLESPAN_DECL std::size_t truncated_radius(const operation& op, double sigma, double truncate) {
  constexpr double widest = 5 * limit::sigma;
  const double radius = truncate * checked_sigma(op, sigma);
  const bool valid = truncate >= 0 && radius <= widest;
  if (!valid) {
    fail<argument_error>({op.name(), ": truncate is ", truncate,
                          ", but must be from 0 to where it reaches 5000000 pixels"});
  }
  return static_cast<std::size_t>(std::llround(radius));
}

CLESPAN_DECL std::vector<double> blur_radii(const operation& op, std::span<const double> sigmas,
                                            const filter_options& options) {
  std::vector<double> radii;
  for (const double sigma : sigmas) {
    if (options.truncate) {
      radii.push_back(static_cast<double>(truncated_radius(op, sigma, *options.truncate)));
    } else if (checked_sigma(op, sigma) < gaussian_cascade::least_sigma) {
      radii.push_back(4 * sigma);
    } else {
      radii.push_back(static_cast<double>(gaussian_cascade(sigma).reach()));
    }
  }
  return radii;
}

CLESPAN_DECL void blur(const operation& op, const array_ref& src, const array_ref& dst,
                       std::span<const double> sigmas, const filter_options& options) {
  refuse_axis_borders(op.name(), options.borders);
  const pixel_type real = op.working_real(src.type, dst.type);
  std::array<axis_weights, 3> along{{{1}, {1}, {1}}};
  dims wide_axes;
  for (std::size_t axis = sigmas.size(); axis-- > 0;) {
    const double sigma = checked_sigma(op, sigmas[axis]);
    if (options.truncate) {
      along.at(sigmas.size() - 1 - axis) =
          gaussian_weights(sigma, truncated_radius(op, sigma, *options.truncate));
    } else if (sigma >= gaussian_cascade::least_sigma && real == pixel_type::float32 &&
               src.size() > 0 && gaussian_cascade(sigma).pays(src.extents[axis])) {
      wide_axes.push_back(axis);
    } else {
      along.at(sigmas.size() - 1 - axis) =
          gaussian_weights(sigma, static_cast<std::size_t>(4 * sigma));
    }
  }
  if (wide_axes.empty()) {
    filter_separably(op, src, dst, along, options);
    return;
  }
  const auto filter = [&](array_ref from, const array_ref& into, const filter_options& edge) {
    for (const std::size_t axis : wide_axes)
      from = gaussian_cascade(sigmas[axis]).run(op, from, axis, edge);
    if (along[0].size() * along[1].size() * along[2].size() == 1) {
      store(op, from, into);
    } else {
      filter_separably(op, from, into, along, edge);
    }
  };
  if (skips_nan(src, options)) {
    constexpr cl_int slack = 128;
    store(op, average_without_nan(op, src, real, options, slack, filter), dst);
  } else {
    filter(src, dst, options);
  }
}

}  // namespace clespan::detail
