#pragma once

#include <vector>

#include <clespan/base/voxel_spacing.hpp>
#include <clespan/frame/declare.hpp>
#include <clespan/ops/neighbors/table.hpp>

namespace clespan {

/// The choices of labels_neighbors_statistics(). An empty list saves its columns and their cost.
struct neighbor_statistics_options {
  /// The distances within which to count other objects.
  std::vector<double> proximal_distances{10, 20, 40, 80, 160};
  /// The numbers of nearest objects to whose distances a mean and a maximum are given.
  std::vector<int> nearest_neighbor_ns{1, 2, 3, 4, 5, 6, 7, 8, 10, 20};
  /// The radii of dilate_labels(), in pixels, after which contacts are measured again.
  std::vector<int> dilation_radii{5, 10};
  bool include_background = false;  ///< Whether a row of zeros for label 0 comes first.
  voxel_spacing spacing{};          ///< The unit of distances and areas.
  /// Whether `standard_deviation_touch_portion` is the mean absolute deviation, as in clEsperanto.
  bool absolute_deviation = false;
};

namespace detail {
neighbor_table labels_neighbors_statistics(call& call, const neighbor_statistics_options& options);
}  // namespace detail

/// Measures how each object that occurs lies among the others: its contacts, before and after
/// dilation, and the distances between centroids. The manual's page on neighbours lists the
/// columns. Throws argument_error for a bad label or option.
template <readable Labels>
[[nodiscard]] neighbor_table labels_neighbors_statistics(
    const Labels& labels, const neighbor_statistics_options& options = {}) {
  return detail::run_for_answer("labels_neighbors_statistics", detail::labels_neighbors_statistics,
                                detail::as_labels(labels), options);
}
CLESPAN_EXPLAIN_MISTAKES(labels_neighbors_statistics);

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/statistics.ipp>
#endif
