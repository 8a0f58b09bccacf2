#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include <clespan/base/limits.hpp>
#include <clespan/engines/range.hpp>
#include <clespan/engines/summaries.hpp>
#include <clespan/ops/filter/impl/derivative_weights.hpp>
#include <clespan/ops/measure/impl/found_spots.hpp>
#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/measure/spots.hpp>

namespace clespan::detail {

/// The greatest pixel within a distance along each axis.
CLESPAN_DECL array_ref greatest_nearby(const operation& op, const array_ref& src, double distance) {
  array_ref greatest = op.temporary(src.type, src.extents);
  const filter_call step{op, squeezed(src), squeezed(greatest)};
  filter_statistic(step, local_statistic::maximum, std::vector(step.src.extents.size(), distance),
                   connectivity::box, {});
  return greatest;
}

CLESPAN_DECL table peak_local_max(call& call, const peak_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const int distance = options.min_distance.value(op.name());
  if (distance < 1)
    fail<argument_error>({op.name(), ": min_distance is ", distance, ", but must be at least 1"});
  if (std::isnan(options.threshold_abs.value_or(0)) ||
      std::isnan(options.threshold_rel.value_or(0))) {
    fail<argument_error>({op.name(), ": a threshold is NaN"});
  }
  const array_ref& src = call.src();
  std::vector<found_spot> spots;
  const value_range range = src.size() > 0 ? range_of(op, src) : value_range();
  if (!range.empty() &&
      (range.least.real < range.greatest.real || range.least.floor < range.greatest.floor)) {
    term chosen =
        term(src) == greatest_nearby(op, src, distance) &&
        term(src) > (options.threshold_abs ? scalar(*options.threshold_abs) : range.least);
    if (options.threshold_rel)
      chosen = chosen && term(src) > *options.threshold_rel * range.greatest.real;
    std::array<double, 3> reach{};
    spots = spots_where(op, src, chosen);
    for (const std::size_t axis : axes_that_count(src.extents)) {
      reach.at(axis) = distance;
      const double last = static_cast<double>(src.extents[axis]) - 1;
      std::erase_if(spots, [&](const found_spot& spot) {
        return options.exclude_border &&
               (spot.pixel.at(axis) < distance || spot.pixel.at(axis) > last - distance);
      });
    }
    // Only equal peaks can be that close, so their order is still that of the pixels.
    if (distance > 1) {
      thin_spots(spots, reach, [&](const found_spot& a, const found_spot& b) {
        return std::equal(a.pixel.begin(), a.pixel.end(), b.pixel.begin(),
                          [&](double p, double q) { return std::abs(p - q) < distance; });
      });
    }
    sort_by_height(spots);
    spots.resize((std::min)(spots.size(), options.num_peaks));
  }
  return std::move(positions_of(spots, src.extents.size(), options.subpixel)
                       .add("intensity", column_of(spots, &found_spot::height)));
}

/// The Laplacian of a Gaussian times -sigma^2.
CLESPAN_DECL array_ref blob_response(const operation& op, const array_ref& src,
                                     const pixel_size& pixel, double sigma) {
  const pixel_type real = real_type({src.type});
  term total = convert(0, real);
  for (const std::size_t curved : pixel.axes) {
    std::array<axis_weights, 3> along{{{1.0}, {1.0}, {1.0}}};
    std::size_t from_x = pixel.axes.size();
    for (const std::size_t axis : pixel.axes) {
      along.at(--from_x) = derivative_weights(checked_sigma(op, sigma / pixel.steps.at(axis)),
                                              axis == curved ? 2 : 0, derivative_scale::per_pixel);
    }
    const array_ref curvature = op.temporary(real, src.extents);
    filter_separably(op, squeezed(src), squeezed(curvature), along, {border::reflect});
    total = total - (term(curvature) * std::pow(sigma / pixel.steps.at(curved), 2));
  }
  return stored(op, total);
}

/// The share of a ball of radius `small` that lies in one of radius `large`, `apart` from it.
CLESPAN_DECL double covered_share(double greater, double lesser, double apart,
                                  std::size_t dimensions) {
  if (apart >= greater + lesser) return 0;
  if (apart <= greater - lesser) return 1;
  const double depth = greater + lesser - apart;
  if (dimensions == 1) return depth / (2 * lesser);
  if (dimensions == 3) {
    return depth * depth *
           ((apart * apart) + (2 * apart * (greater + lesser)) -
            (3 * std::pow(greater - lesser, 2))) /
           (16 * apart * std::pow(lesser, 3));
  }
  const auto segment = [apart](double own, double other) {
    const double angle =
        2 * std::acos(std::clamp(
                ((apart * apart) + (own * own) - (other * other)) / (2 * apart * own), -1.0, 1.0));
    return own * own * (angle - std::sin(angle)) / 2;
  };
  return (segment(greater, lesser) + segment(lesser, greater)) /
         (std::numbers::pi * lesser * lesser);
}

/// The peaks over place and scale, the widest first. Three scales are held at a time.
CLESPAN_DECL std::vector<found_spot> scale_space_peaks(const operation& op, const array_ref& src,
                                                       const pixel_size& pixel,
                                                       const std::vector<double>& sigmas,
                                                       double threshold) {
  std::vector<found_spot> all;
  array_ref response = blob_response(op, src, pixel, sigmas.front());
  array_ref nearby = greatest_nearby(op, response, 1);
  array_ref before = nearby;
  for (std::size_t i = 0; i < sigmas.size(); ++i) {
    const bool is_last = i + 1 == sigmas.size();
    const array_ref next = is_last ? response : blob_response(op, src, pixel, sigmas[i + 1]);
    const array_ref after = is_last ? nearby : greatest_nearby(op, next, 1);
    const term is_peak =
        formula(pixel_type::uint8, "a > b && a >= c && a >= d && a >= e",
                {response, convert(threshold, response.type), before, nearby, after});
    std::vector<found_spot> spots = spots_where(op, response, is_peak);
    sort_by_height(spots);
    for (found_spot& spot : spots) spot.sigma = sigmas[i];
    all.insert(all.end(), spots.begin(), spots.end());
    before = std::exchange(nearby, after);
    response = next;
  }
  return all;
}

CLESPAN_DECL table blob_log(call& call, double threshold, const blob_options& options) {
  call.needs_whole_image();
  const operation& op = call.op;
  const int scales = options.num_sigma.value(op.name());
  if (const bool is_valid = options.min_sigma > 0 && options.min_sigma <= options.max_sigma &&
                            scales >= 1 && scales <= limit::ridge_scales;
      !is_valid) {
    fail<argument_error>({op.name(), ": the ", scales, " sigmas go from ", options.min_sigma,
                          " to ", options.max_sigma,
                          ", but must be 1 to 1000, above 0 and in order"});
  }
  if (const bool is_valid = threshold > 0 && options.overlap >= 0 && options.overlap <= 1;
      !is_valid) {
    fail<argument_error>({op.name(), ": threshold is ", threshold, " and overlap ", options.overlap,
                          ", but they must be above 0, and from 0 to 1"});
  }
  const pixel_size pixel(op.name(), options.spacing, call.extents());
  std::vector<double> sigmas;
  for (int k = options.min_sigma < options.max_sigma ? scales - 1 : 0; k >= 0; --k) {
    sigmas.push_back(
        std::lerp(options.min_sigma, options.max_sigma, k / (std::max)(scales - 1.0, 1.0)));
  }
  std::vector<found_spot> spots;
  if (call.src().size() > 0) spots = scale_space_peaks(op, call.src(), pixel, sigmas, threshold);

  const double root = std::sqrt(static_cast<double>(pixel.axes.size()));
  std::array<double, 3> reach{};
  for (const std::size_t axis : pixel.axes)
    reach.at(axis) = 2 * root * options.max_sigma / pixel.steps.at(axis);
  thin_spots(spots, reach, [&](const found_spot& kept, const found_spot& next) {
    double square = 0;
    for (const std::size_t axis : pixel.axes)
      square += std::pow((kept.pixel.at(axis) - next.pixel.at(axis)) * pixel.steps.at(axis), 2);
    return covered_share(root * kept.sigma, root * next.sigma, std::sqrt(square),
                         pixel.axes.size()) > options.overlap;
  });
  sort_by_height(spots);
  std::vector<double> radii = column_of(spots, &found_spot::sigma);
  table out = positions_of(spots, pixel.rank, options.subpixel);
  out.add("sigma", radii);
  for (double& radius : radii) radius *= root;
  out.add("radius", radii).add("response", column_of(spots, &found_spot::height));
  return out;
}

}  // namespace clespan::detail
