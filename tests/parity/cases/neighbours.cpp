#include <cstdint>
#include <string>
#include <vector>

#include <clespan/ops/neighbours.hpp>

#include "harness.hpp"

namespace {

/// As cells() in neighbours.py: a box of 2 by 3 by 4 pixels has an id, where the mask is set.
cle::device_array<std::uint32_t, 3> cells(const parity::images& in) {
  const auto mask = cle::pull(in.mask);
  cle::host_array<std::uint32_t, 3> labels(cle::shape{9, 12, 16});
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    labels[i] = 0;
    if (i < 3 * 12 * 16) continue;
    const std::uint32_t z = (i / (12 * 16)) - 3;
    const std::uint32_t y = i / 16 % 12;
    const std::uint32_t x = i % 16;
    const bool is_corner = z % 2 == 0 && y % 3 == 0 && x % 4 == 0;
    labels[i] = is_corner || mask(z, y, x) != 0 ? (z / 2 * 16) + (y / 3 * 4) + (x / 4) + 1 : 0;
  }
  return cle::push(labels);
}

void run_matrices(const parity::cases& save, const cle::device_array<std::uint32_t, 3>& labels) {
  const auto touches = cle::generate_touch_matrix(labels);
  const auto portions = cle::generate_partial_touching_area_matrix(labels);
  const auto points = cle::centroids_of_labels(labels);
  const auto distances = cle::generate_distance_matrix(points, points);
  const auto overlaps =
      cle::generate_binary_overlap_matrix(labels, save.in.labels.region({}, labels.shape()));
  save("generate_touch_matrix", touches);
  save("generate_touch_matrix:first planes",
       cle::generate_touch_matrix(labels.region({3, 0, 0}, {6, 12, 16})));
  save("generate_touching_area_matrix", cle::generate_touching_area_matrix(labels));
  save("generate_partial_touching_area_matrix", portions);
  save("generate_partial_touching_area_matrix_within_range",
       cle::generate_partial_touching_area_matrix_within_range(portions, {0.051, 0.301}));
  save("standard_deviation_partial_touching_area_matrix",
       cle::standard_deviation_partial_touching_area_matrix(labels));
  save("generate_binary_overlap_matrix", overlaps);
  save("generate_distance_matrix", distances);
  save("generate_proximal_neighbors_matrix",
       cle::generate_proximal_neighbors_matrix(distances, {2.51, 6.01}));
  save("count_touching_neighbors", cle::count_touching_neighbors(touches));
  save("count_touching_neighbors:background", cle::count_touching_neighbors(touches, {false}));
  save("count_touching_neighbors:overlaps", cle::count_touching_neighbors(overlaps));
  save("minimum_distance_touching_neighbors",
       cle::minimum_distance_touching_neighbors(distances, touches));
  save("maximum_distance_touching_neighbors",
       cle::maximum_distance_touching_neighbors(distances, touches));
  save("mean_distance_touching_neighbors",
       cle::mean_distance_touching_neighbors(distances, touches));
  save("maximum_distance_n_nearest_neighbors",
       cle::maximum_distance_n_nearest_neighbors(distances, 3));
  save("mean_distance_n_nearest_neighbors", cle::mean_distance_n_nearest_neighbors(distances, 3));
  save("mean_distance_n_farthest_neighbors", cle::mean_distance_n_farthest_neighbors(distances, 3));

  std::vector<float> by_id(touches.extent(0));
  for (std::size_t id = 0; id < by_id.size(); ++id) by_id[id] = static_cast<float>((id % 7) + 1);
  const auto values = cle::push(by_id);
  save("minimum_of_touching_neighbors", cle::minimum_of_touching_neighbors(values, touches));
  save("maximum_of_touching_neighbors", cle::maximum_of_touching_neighbors(values, touches));
  save("median_of_touching_neighbors", cle::median_of_touching_neighbors(values, touches));
  save("mode_of_touching_neighbors", cle::mode_of_touching_neighbors(values, touches));
  save("mean_of_touching_neighbors", cle::mean_of_touching_neighbors(values, touches));
  save("standard_deviation_of_touching_neighbors",
       cle::standard_deviation_of_touching_neighbors(values, touches));
}

void run_cases(const parity::cases& save) {
  const auto labels = cells(save.in);
  run_matrices(save, labels);

  auto painted = cle::pull(labels);
  for (auto& value : painted) value = (value % 7) + 1;
  const auto map = cle::push<float>(painted);
  save("minimum_of_touching_neighbors_map", cle::minimum_of_touching_neighbors_map(map, labels));
  save("maximum_of_touching_neighbors_map", cle::maximum_of_touching_neighbors_map(map, labels));
  save("median_of_touching_neighbors_map", cle::median_of_touching_neighbors_map(map, labels));
  save("mode_of_touching_neighbors_map", cle::mode_of_touching_neighbors_map(map, labels));
  save("mean_of_touching_neighbors_map", cle::mean_of_touching_neighbors_map(map, labels));
  save("mean_of_touching_neighbors_map:background",
       cle::mean_of_touching_neighbors_map(map, labels, {.ignore_background = false}));
  save("mean_of_touching_neighbors_map:radius",
       cle::mean_of_touching_neighbors_map(map, labels, {.radius = 2}));
  save("standard_deviation_of_touching_neighbors_map",
       cle::standard_deviation_of_touching_neighbors_map(map, labels));
  save("touching_neighbor_count_map", cle::touching_neighbor_count_map(labels));
  save("proximal_neighbor_count", cle::proximal_neighbor_count(labels, {2.51, 6.01}));
  save("proximal_neighbor_count_map", cle::proximal_neighbor_count_map(labels, {2.51, 6.01}));
  save("merge_touching_labels", cle::merge_touching_labels(labels));

  const auto table = cle::labels_neighbors_statistics(labels, {{7, 11}, {1, 4}, {1}});
  std::vector<double> columns;
  for (const std::string& name : table.names()) {
    if (name.starts_with("touch_area_sum") || name.starts_with("minimum_touch_")) continue;
    columns.insert(columns.end(), table[name].begin(), table[name].end());
  }
  save("labels_neighbors_statistics", columns);
}

const parity::family known("neighbours", run_cases);

}  // namespace
