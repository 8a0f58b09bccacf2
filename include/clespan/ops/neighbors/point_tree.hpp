#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <vector>

#include <clespan/ops/neighbors/lists.hpp>

namespace clespan::detail {

/// The greatest float whose root rounds to no more than `distance` does; -1 if there is none.
float greatest_square_within(float distance);

/// A k-d tree that is split on the host and searched on the device; see point_tree.cl. It adapts to
/// clusters, as a grid would not. It is a template so that only its users compile the sorting.
template <class Coordinate>
class point_tree {
 public:
  /// `centroids` has `axes` coordinates, in pixels, for each rank; those of rank 0 are not used.
  point_tree(const operation& op, const std::vector<double>& centroids, std::size_t axes,
             const std::array<double, 3>& steps)
      : op_(&op),
        program_(op, {&kernels::lists_cl, &kernels::point_tree_cl}),
        count_((centroids.size() / axes) - 1),
        first_leaf_(std::bit_ceil(divide_up(count_, leaf_points))),
        unit_(std::ldexp(1.0, std::ilogb(*std::max_element(steps.data(), steps.data() + axes)))) {
    std::vector<point> points(count_);
    for (std::size_t i = 0; i < count_; ++i) {
      for (std::size_t axis = 0; axis < axes; ++axis) {
        points[i][axis] = static_cast<Coordinate>(centroids[((i + 1) * axes) + axis] * per_pixel);
      }
      points[i][3] = static_cast<Coordinate>(i + 1);
    }
    for (std::size_t axis = 0; axis < axes; ++axis) {
      scale_[axis] = static_cast<float>(steps[axis] / unit_ / per_pixel);
    }
    std::vector<point> corners(4 * first_leaf_);
    const std::size_t subtrees =
        (std::min)(std::bit_ceil(count_ / points_per_thread), most_threads);
    for (std::size_t level = 1; level <= subtrees && count_ > 0; level *= 2) {
      for_each_in_parallel(level, level, [&](std::size_t index) {
        split(points, corners, level + index, level == subtrees);
      });
    }
    points_ = uploaded(points);
    corners_ = uploaded(corners);
  }

  /// Lists by rank of the others at a distance from `least` to `most`, compared as floats.
  [[nodiscard]] list_maker within(double least, double most) const {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const float too_near = std::nextafter(in_units(least), -infinity);
    const float lower = std::nextafter(greatest_square_within(too_near), infinity);
    return {program_, "list_within_range", count_,
            arguments({lower, greatest_square_within(in_units(most))}), per_launch};
  }

  /// The ranks of each point's `n` nearest others, or of all if there are fewer, ascending.
  [[nodiscard]] key_lists nearest(std::size_t n) const { return best(n, 0, false); }

  /// The distances from each point to its `n` nearest others, ascending; `n` is below the count.
  [[nodiscard]] std::vector<double> nearest_distances(std::size_t n) const {
    return distances(best(n, 0, true), 0);
  }

  /// The distance from each point to the farthest; none if there is no other.
  [[nodiscard]] std::vector<double> farthest_distances() const {
    return distances(best(1, ~0U, true), ~0U);
  }

 private:
  using point = std::array<Coordinate, 4>;

  static constexpr double per_pixel = 1U << 30U;
  static constexpr std::size_t leaf_points = 8;
  static constexpr std::size_t points_per_thread = 4096;
  static constexpr std::size_t most_threads = 16;
  static constexpr std::size_t per_launch = std::size_t{1} << 18U;

  /// Finds a node's box and halves its points; if `to_leaves`, those of all below it too.
  void split(std::vector<point>& points, std::vector<point>& corners, std::size_t node,
             bool to_leaves) const {
    const std::uint64_t siblings = std::bit_floor(node);
    const auto boundary = [&](std::uint64_t index, std::uint64_t parts) {
      return points.data() + (index * count_ / parts);
    };
    point* const begin = boundary(node - siblings, siblings);
    point* const end = boundary(node - siblings + 1, siblings);
    point low = *begin;
    point high = *begin;
    for (const point* next = begin; next != end; ++next) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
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
    std::nth_element(begin, boundary((2 * (node - siblings)) + 1, 2 * siblings), end,
                     [longest](const point& a, const point& b) { return a[longest] < b[longest]; });
    if (!to_leaves) return;
    split(points, corners, 2 * node, true);
    split(points, corners, (2 * node) + 1, true);
  }

  [[nodiscard]] array_ref uploaded(const std::vector<point>& points) const {
    return upload(op_->line(), pixel_type_of<Coordinate>, points.data(), 4 * points.size(),
                  op_->name());
  }

  [[nodiscard]] float in_units(double distance) const {
    constexpr double greatest = (std::numeric_limits<float>::max)();
    return static_cast<float>(std::clamp(distance / unit_, 0.0, greatest));
  }

  [[nodiscard]] std::vector<argument> arguments(std::initializer_list<argument> own) const {
    std::vector<argument> all{reads(points_), reads(corners_), static_cast<cl_uint>(count_),
                              static_cast<cl_uint>(first_leaf_), vector_argument(scale_)};
    all.insert(all.end(), own);
    return all;
  }

  [[nodiscard]] key_lists best(std::size_t n, cl_uint flip, bool with_scores) const {
    n = (std::min)(n, count_ > 0 ? count_ - 1 : 0);
    key_lists lists = even_lists(*op_, count_ + 1, n, 1);
    program_.run("list_best_points", n > 0 ? count_ : 0,
                 arguments({static_cast<cl_uint>(n), flip, static_cast<cl_int>(with_scores),
                            writes(lists.keys)}),
                 per_launch);
    sort_lists(*op_, lists);
    return lists;
  }

  [[nodiscard]] std::vector<double> distances(const key_lists& lists, cl_uint flip) const {
    const auto keys = download<std::uint64_t>(op_->line(), lists.keys);
    std::vector<double> found(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto squared = std::bit_cast<float>(static_cast<cl_uint>(keys[i] >> 32U) ^ flip);
      found[i] = unit_ * std::sqrt(double{squared});
    }
    return found;
  }

  const operation* op_;
  list_program program_;
  std::size_t count_;
  std::size_t first_leaf_;
  double unit_;  // of the kernels' distances: a power of two, which keeps their squares in range
  std::array<float, 4> scale_{};
  array_ref points_;
  array_ref corners_;
};

/// The one kind of tree, named so that it is compiled only once `Labels` is known.
template <class Labels>
using tree_for = point_tree<std::conditional_t<std::is_void_v<Labels>, void, std::int64_t>>;

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/point_tree.ipp>
#endif
