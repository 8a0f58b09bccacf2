#pragma once

#include <cstdint>
#include <vector>

#include <clespan/ops/label.hpp>
#include <clespan/ops/measure.hpp>

#include "../reference.hpp"

namespace reference {

inline void run_measure() {
  using ids = std::vector<std::uint32_t>;
  const auto sparse = row_of<std::uint32_t>({9, 0, 4'000'000'000, 2, 9, 9});
  CHECK(pulled(cle::remove_large_labels(sparse, 1, {.ids = cle::label_ids::keep})) ==
        ids{0, 0, 4'000'000'000, 2, 0, 0});

  const auto labels = row_of<std::uint32_t>({3, 0, 1, 1, 3, 3});
  CHECK(pulled(cle::remove_labels_on_edges(labels)) == ids{0, 0, 1, 1, 0, 0});
  CHECK(pulled(cle::reduce_labels_to_label_edges(labels)) == ids{3, 0, 1, 1, 3, 0});
  CHECK(pulled(cle::labelled_spots_to_pointlist(labels)) == ids{2, 0, 0});
  const auto parts = cle::connected_component_labeling(row_of<std::uint8_t>({1, 0, 1, 1, 0}));
  CHECK(pulled(cle::remove_small_labels(parts, 2)) == ids{0, 0, 1, 1, 0});
  auto narrow = cle::create<std::uint8_t>(parts.shape());
  cle::connected_component_labeling(parts, narrow);
  CHECK(cle::pull(narrow)[3] == 2);
  const auto table = cle::extended_labels_statistics(labels.reshape(cle::shape{2, 3}));
  CHECK((table.at(1).label == 3 && table.at(0).covariance[0][1] == -0.5));
}

}  // namespace reference
