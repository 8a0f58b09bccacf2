#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include <clespan/base/parallel.hpp>
#include <clespan/ops/neighbors/impl/point_tree.hpp>

namespace clespan::detail {

/// The greatest float whose root rounds to no more than `distance` does; -1 if there is none.
CLESPAN_DECL float greatest_square_within(float distance) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  if (distance < 0) return -1;
  if (distance == infinity) return infinity;
  float square = distance * distance;
  while (std::sqrt(square) > distance) square = std::nextafter(square, 0.0F);
  while (std::sqrt(std::nextafter(square, infinity)) <= distance) {
    square = std::nextafter(square, infinity);
  }
  return square;
}

CLESPAN_DECL point_tree::point_tree(const operation& op, const std::vector<double>& centroids,
                                    const pixel_size& pixel)
    : op_(&op),
      program_(op, {&kernels::lists_cl, &kernels::point_tree_cl}),
      count_((centroids.size() / pixel.rank) - 1),
      first_leaf_(std::bit_ceil(divide_up(count_, leaf_points))),
      unit_(
          std::ldexp(1.0, std::ilogb(*std::max_element(pixel.steps.begin(), pixel.steps.end())))) {
  const std::size_t axes = pixel.rank;
  std::vector<point> points(count_);
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      points[i][axis] = static_cast<std::int64_t>(centroids[((i + 1) * axes) + axis] * per_pixel);
    }
    points[i][3] = static_cast<std::int64_t>(i + 1);
  }
  for (std::size_t axis = 0; axis < axes; ++axis) {
    scale_[axis] = static_cast<float>(pixel.steps[axis] / unit_ / per_pixel);
  }
  std::vector<point> corners(4 * first_leaf_);
  const std::size_t subtrees = (std::min)(std::bit_ceil(count_ / points_per_thread), most_threads);
  for (std::size_t level = 1; level <= subtrees && count_ > 0; level *= 2) {
    for_each_in_parallel(level, level, [&](std::size_t index) {
      split(points, corners, level + index, level == subtrees);
    });
  }
  points_ = uploaded(points);
  corners_ = uploaded(corners);
}

CLESPAN_DECL list_maker point_tree::within(double least, double most) const {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const float too_near = std::nextafter(in_units(least), -infinity);
  const float lower = std::nextafter(greatest_square_within(too_near), infinity);
  return {program_, "list_within_range", count_,
          arguments({lower, greatest_square_within(in_units(most))}), search_steps};
}

CLESPAN_DECL void point_tree::split(std::vector<point>& points, std::vector<point>& corners,
                                    std::size_t node, bool to_leaves) const {
  const std::uint64_t siblings = std::bit_floor(node);
  const auto boundary = [&](std::uint64_t index, std::uint64_t parts) {
    return points.data() + (index * count_ / parts);
  };
  point* const begin = boundary(node - siblings, siblings);
  point* const end = boundary(node - siblings + 1, siblings);
  point low = *begin;
  point high = *begin;
  for (const point* next = begin; next != end; ++next) {
    for (std::size_t axis = 0; axis < low.size(); ++axis) {
      low[axis] = (std::min)(low[axis], (*next)[axis]);
      high[axis] = (std::max)(high[axis], (*next)[axis]);
    }
  }
  corners[2 * node] = low;
  corners[(2 * node) + 1] = high;
  if (node >= first_leaf_) return;

  const auto length = [&](std::size_t axis) {
    return static_cast<float>(high[axis] - low[axis]) * scale_[axis];
  };
  std::size_t longest = length(1) > length(0) ? 1 : 0;
  if (length(2) > length(longest)) longest = 2;
  // Points that coincide are split by rank, so that a search can pass over most of them.
  std::nth_element(begin, boundary((2 * (node - siblings)) + 1, 2 * siblings), end,
                   [longest](const point& a, const point& b) {
                     return std::pair(a[longest], a[3]) < std::pair(b[longest], b[3]);
                   });
  if (!to_leaves) return;
  split(points, corners, 2 * node, true);
  split(points, corners, (2 * node) + 1, true);
}

CLESPAN_DECL array_ref point_tree::uploaded(const std::vector<point>& points) const {
  return upload(op_->line(), pixel_type::int64, points.data(), 4 * points.size(), op_->name());
}

CLESPAN_DECL float point_tree::in_units(double distance) const {
  constexpr double greatest = (std::numeric_limits<float>::max)();
  return static_cast<float>(std::clamp(distance / unit_, 0.0, greatest));
}

CLESPAN_DECL std::vector<argument> point_tree::arguments(
    std::initializer_list<argument> own) const {
  std::vector<argument> all{reads(points_), reads(corners_), static_cast<cl_uint>(count_),
                            static_cast<cl_uint>(first_leaf_), vector_argument(scale_)};
  all.insert(all.end(), own);
  return all;
}

CLESPAN_DECL key_lists point_tree::best(std::size_t n, cl_uint flip, bool with_scores) const {
  n = (std::min)(n, count_ > 0 ? count_ - 1 : 0);
  key_lists lists = even_lists(*op_, count_ + 1, n, 1);
  program_.run("list_best_points", n > 0 ? count_ : 0,
               arguments({static_cast<cl_uint>(n), flip, static_cast<cl_int>(with_scores),
                          writes(lists.keys)}),
               search_steps + (few_list_steps * n));
  sort_lists(*op_, lists);
  return lists;
}

CLESPAN_DECL std::vector<double> point_tree::distances(const key_lists& lists, cl_uint flip) const {
  const auto keys = download<std::uint64_t>(op_->line(), lists.keys);
  std::vector<double> found(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto squared = std::bit_cast<float>(static_cast<cl_uint>(keys[i] >> 32U) ^ flip);
    found[i] = unit_ * std::sqrt(double{squared});
  }
  return found;
}

}  // namespace clespan::detail
