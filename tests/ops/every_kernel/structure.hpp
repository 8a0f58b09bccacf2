#pragma once

#include <clespan/ops/structure.hpp>

#include "../structure_reference.hpp"

inline void run_structure() {
  using namespace shapes;
  for (const volume& mask : {speckled({1, 6, 35}, 70), speckled({3, 3, 35}, 30)}) {
    const auto skeleton = cle::skeletonize(cle::push(mask));
    CHECK(topology_of(cle::pull(skeleton)) == topology_of(mask));
    CHECK(static_cast<int>(cle::skeleton_statistics(skeleton).rows()) == topology_of(mask)[0]);
  }
  check_thickness(speckled({5, 6, 7}, 93), {1, 1, 1});
  const cle::mesh surface =
      cle::marching_cubes(cle::push(support::random_pixels<float>(cle::shape{2, 3, 33}, 1)), 50,
                          {.close_border = true});
  check_watertight(surface);
  CHECK(cle::mesh_volume(surface) > 0);
}
