#pragma once

// Skeletons, thickness and surfaces. structure_rows.py has the same rows for the peers.

#include <memory>
#include <utility>
#include <vector>

#include <clespan/ops/structure.hpp>

#include "cells.hpp"

namespace bench {

template <class Visit>
void for_structure_rows(const cell_inputs& in, const Visit& visit) {
  const auto shared = [](auto array) {
    return std::make_shared<decltype(array)>(std::move(array));
  };
  // What lies between the spots is a network.
  const auto plane = shared(cle::evaluate(in.image <= 1000));
  const auto volume = shared(cle::evaluate(*in.slab > 1000));
  const auto network = shared(cle::skeletonize(*plane));
  visit("skeleton_2d", [plane] { return cle::skeletonize(*plane); });
  visit("skeleton_3d", [volume] { return cle::skeletonize(*volume); });
  visit("skeleton_branches",
        [network] { return cle::skeleton_branches(*network).numbers("length"); });
  visit("local_thickness", [volume] { return cle::local_thickness(*volume); });
  visit("marching_cubes", [&] { return cle::marching_cubes(*in.slab, 1000.5).vertices; });
  visit("mesh_area",
        [&] { return std::vector{cle::mesh_surface_area(cle::marching_cubes(*in.slab, 1000.5))}; });
}

}  // namespace bench
