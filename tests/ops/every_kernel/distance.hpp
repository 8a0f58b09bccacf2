#pragma once

#include <cstdint>

#include <clespan/ops/distance.hpp>

#include "../distance_reference.hpp"
#include "../reference.hpp"

inline void run_distances() {
  using namespace reference;
  const auto mask = scattered<std::uint8_t>({3, 1050, 2}, 90, true, 1);
  CHECK(first_difference(pulled(cle::distance_transform(cle::push(mask))),
                         nearest_by_trial(mask, true).distances, 1e-4) == -1);
  const auto labels = scattered<std::uint32_t>({35, 3, 9}, 6, false, 2);
  CHECK(pulled(cle::expand_labels(cle::push(labels), 7, {.spacing = {0.7071068, 1, 1}})) ==
        expanded_by_trial(labels, 7, {0.7071068, 1, 1}));
}
