#pragma once

#include <cstdint>
#include <vector>

#include "../neighbors_reference.hpp"

inline void run_neighbors() {
  using namespace reference;
  using words = std::vector<std::uint32_t>;
  const label_volume host = patchwork({2, 9, 35}, 1, 40);
  const auto graph = cle::touching_neighbors(cle::push(host));
  CHECK((ids_in(graph) == reach_by_trial(host, 1)));
  const auto nearest = cle::nearest_neighbors(cle::push(host), 35);
  CHECK(nearest.counts() == std::vector<std::uint64_t>(graph.size(), 35));
  CHECK(pulled(cle::count_touching_neighbors(nearest)) == words(graph.size(), 35));

  const auto labels = row_of<std::uint32_t>({1, 2, 3, 4, 0, 5});
  CHECK(pulled(cle::maximum_of_touching_neighbors_map(labels, labels, {.radius = 2})) ==
        words{3, 4, 4, 4, 0, 5});
  const auto near = cle::proximal_neighbors(labels, {.max_distance = 1});
  const auto points = row_of<float>({0, 1, 2, 3, 5}).reshape(cle::shape{5, 1});
  const std::vector<float> gaps{1, 1, 1, 1, 0};
  CHECK(first_difference(pulled(cle::mean_distance_touching_neighbors(points, near)), gaps, 1e-6) ==
        -1);

  const auto distances = cle::generate_distance_matrix(points, points);
  const auto touches = cle::generate_touch_matrix(labels);
  CHECK(first_difference(
            pulled(cle::mean_distance_touching_neighbors(distances, touches).region({1}, {5})),
            gaps, 1e-6) == -1);
  CHECK(first_difference(pulled(cle::mean_distance_n_farthest_neighbors(distances)),
                         std::vector<float>{0, 5, 4, 3, 3, 5}, 1e-5) == -1);
  CHECK(pulled(cle::generate_binary_overlap_matrix(labels.region({0}, {1}),
                                                   labels.region({4}, {1}))) == words{0, 1});
}
