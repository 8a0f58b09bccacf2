#include <clespan/ops/distance.hpp>

#include "harness.hpp"

namespace {

void run_cases(const parity::cases& save) {
  const parity::images& in = save.in;
  save("distance_transform", cle::distance_transform(in.plane_mask));
  save("distance_transform:spacing",
       cle::distance_transform(in.mask, {.spacing = {0.5, 0.26, 0.29}}));
  save("nearest_zero", cle::nearest_zero(in.mask));
  save("expand_labels", cle::expand_labels(in.labels, 2.5, {.spacing = {2, 1, 0.5}}));
}

const parity::family known("distance", run_cases);

}  // namespace
