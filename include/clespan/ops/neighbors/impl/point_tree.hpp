#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include <clespan/ops/measure/impl/pixel_size.hpp>
#include <clespan/ops/neighbors/impl/lists.hpp>

namespace clespan::detail {

/// A k-d tree that is split on the host and searched on the device; see point_tree.cl. It adapts to
/// clusters, as a grid would not.
class point_tree {
 public:
  /// `centroids` has a row of coordinates, in pixels, for each rank; that of rank 0 is not used.
  point_tree(const operation& op, const std::vector<double>& centroids, const pixel_size& pixel);

  /// Lists by rank of the others at a distance from `least` to `most`, compared as floats.
  [[nodiscard]] list_maker within(double least, double most) const;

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
  using point = std::array<std::int64_t, 4>;  // three coordinates and the rank

  static constexpr double per_pixel = 1U << 30U;
  static constexpr std::size_t leaf_points = 8;
  static constexpr std::size_t points_per_thread = 4096;
  static constexpr std::size_t most_threads = 16;
  static constexpr std::uint64_t search_steps = 1U << 14U;

  /// Finds a node's box and halves its points; if `to_leaves`, those of all below it too.
  void split(std::vector<point>& points, std::vector<point>& corners, std::size_t node,
             bool to_leaves) const;

  [[nodiscard]] array_ref uploaded(const std::vector<point>& points) const;
  [[nodiscard]] float in_units(double distance) const;
  [[nodiscard]] std::vector<argument> arguments(std::initializer_list<argument> own) const;
  [[nodiscard]] key_lists best(std::size_t n, cl_uint flip, bool with_scores) const;
  [[nodiscard]] std::vector<double> distances(const key_lists& lists, cl_uint flip) const;

  const operation* op_;
  list_program program_;
  std::size_t count_;
  std::size_t first_leaf_;
  double unit_;  // of the kernels' distances: a power of two, which keeps their squares in range
  std::array<float, 4> scale_{};
  array_ref points_;
  array_ref corners_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/point_tree.ipp>
#endif
