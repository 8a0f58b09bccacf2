#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/engines/front.hpp>
#include <clespan/expr/store.hpp>
#include <clespan/ops/neighbors/portions.hpp>
#include <clespan/ops/neighbors/proximity.hpp>
#include <clespan/ops/neighbors/table.hpp>
#include <clespan/ops/neighbors/touching.hpp>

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
};

namespace detail {

/// The extremes and the sum of positive or zero numbers; all 0 if there are none.
struct tally {
  double count = 0;
  double least = 0;
  double greatest = 0;
  double sum = 0;

  void add(double value);
  [[nodiscard]] double mean() const { return count == 0 ? 0 : sum / count; }
};

/// Columns that are filled row by row.
template <std::size_t Count>
class column_group {
 public:
  void push_back(const std::array<double, Count>& row) {
    for (std::size_t i = 0; i < Count; ++i) columns_[i].push_back(row[i]);
  }

  void move_to(named_columns& table, const std::array<std::string_view, Count>& names,
               std::string_view suffix = "") {
    for (std::size_t i = 0; i < Count; ++i) {
      table.add(text({names[i], suffix}), std::move(columns_[i]));
    }
  }

 private:
  std::array<std::vector<double>, Count> columns_;
};

void add_contact_columns(named_columns& table, const neighbor_graph& graph,
                         const std::vector<double>& centroids, std::string_view suffix);

void add_portion_columns(named_columns& table, const neighbor_graph& graph);

template <class Tree>
void add_proximity_columns(named_columns& table, const operation& op, const Tree& tree,
                           std::size_t count, const neighbor_statistics_options& options) {
  for (const double distance : options.proximal_distances) {
    const auto counts =
        download<cl_uint>(op.line(), tree.within(0, distance).lengths(op, count + 1));
    table.add(text({"proximal_neighbor_count_d", distance}), {counts.begin() + 1, counts.end()});
  }
  const auto available = [&](int n) {
    return (std::min)(static_cast<std::size_t>(n), count > 0 ? count - 1 : 0);
  };
  std::size_t most = 0;
  for (const int n : options.nearest_neighbor_ns) most = (std::max)(most, available(n));
  const std::vector<double> nearest = tree.nearest_distances(most);
  for (const int n : options.nearest_neighbor_ns) {
    std::vector<double> greatest(count);
    std::vector<double> mean(count);
    for (std::size_t row = 0; row < count; ++row) {
      tally distances;
      for (std::size_t i = 0; i < available(n); ++i) distances.add(nearest[(row * most) + i]);
      greatest[row] = distances.greatest;
      mean[row] = distances.mean();
    }
    table.add(text({"maximum_distance_of_n", n, "_nearest_neighbors"}), std::move(greatest));
    table.add(text({"average_distance_of_n", n, "_nearest_neighbors"}), std::move(mean));
  }
  std::vector<double> farthest = tree.farthest_distances();
  farthest.resize(count);
  table.add("distance_to_most_distant_other", std::move(farthest));
}

void check_statistics_options(std::string_view name, const neighbor_statistics_options& options);

template <class Tree>
neighbor_table measure_neighbors(const array_ref& labels,
                                 const neighbor_statistics_options& options) {
  const operation op("labels_neighbors_statistics", labels);
  check_statistics_options(op.name(), options);
  const label_index index(op, labels);
  const neighbor_graph graph = touching_graph(op, index, options.spacing);
  const std::vector<double> centroids = centroids_by_rank(op, index, false);
  named_columns table;
  table.add("label", {graph.labels().begin(), graph.labels().end()});
  add_contact_columns(table, graph, centroids, "");
  add_portion_columns(table, graph);
  add_proximity_columns(table, op,
                        Tree(op, centroids, labels.extents.size(), access::state(graph)->steps()),
                        graph.size(), options);
  for (const int radius : options.dilation_radii) {
    const array_ref dilated = op.temporary(pixel_type::uint32, labels.extents);
    if (dilated.size() > 0) {
      convert_pixels(op, index.labels(), dilated, rounding::toward_zero);
      grow_labels(op, dilated, static_cast<cl_uint>(radius));
    }
    const label_index grown(op, dilated);
    add_contact_columns(table, touching_graph(op, grown, options.spacing),
                        centroids_by_rank(op, grown, false), text({"_dilated_r_", radius}));
  }
  if (options.include_background) {
    for (std::vector<double>& column : table.values) column.insert(column.begin(), 0);
  }
  return access::make<neighbor_table>(std::move(table));
}

}  // namespace detail

/// Measures how each object that occurs lies among the others: its contacts, before and after
/// dilation, and the distances between centroids. The manual's page on neighbours lists the
/// columns. Throws argument_error for a bad label or option.
template <readable Labels>
[[nodiscard]] neighbor_table labels_neighbors_statistics(
    const Labels& labels, const neighbor_statistics_options& options = {}) {
  detail::require_labels<Labels>();
  return detail::measure_neighbors<detail::tree_for<Labels>>(detail::ref_of(labels), options);
}

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/ops/neighbors/impl/statistics.ipp>
#endif
