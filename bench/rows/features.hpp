#pragma once

// Ridges, edges, running totals and chamfer distances. features_rows.py has the peers' rows.

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <clespan/ops/features.hpp>

#include "cells.hpp"

namespace bench {

template <class Visit>
void for_features_rows(const cell_inputs& in, const Visit& visit) {
  const auto shared = [](auto array) {
    return std::make_shared<decltype(array)>(std::move(array));
  };
  const auto& slab = *in.slab;
  const auto block = shared(cle::copy<float>(
      slab.region({0, 0, 0}, {slab.extent(0) / 2, slab.extent(1) / 2, slab.extent(2) / 2})));
  visit("frangi",
        [&] { return cle::frangi(in.frame_floats, {.sigmas = {2, 4}, .black_ridges = false}); });
  visit("frangi_3d",
        [block] { return cle::frangi(*block, {.sigmas = {2}, .black_ridges = false}); });
  visit("meijering",
        [&] { return cle::meijering(in.frame_floats, {.sigmas = {2, 4}, .black_ridges = false}); });
  visit("canny",
        [&] { return cle::canny(in.floats, 2, {.low_threshold = 300, .high_threshold = 900}); });
  visit("structure_tensor", [&] { return std::move(cle::structure_tensor(in.floats, 2)[1]); });
  visit("structure_eigenvalues_3d",
        [block] { return std::move(cle::structure_tensor_eigenvalues(*block, 2)[0]); });

  const auto gains = shared(cle::copy<float>(1 + (in.floats * 1e-7F)));
  visit("cumulative_sum_x", [&] { return cle::cumulative_sum(in.floats, 1); });
  visit("cumulative_sum_y", [&] { return cle::cumulative_sum(in.floats, 0); });
  visit("cumulative_sum_z", [&] { return cle::cumulative_sum(*in.slab, 0); });
  visit("cumulative_product_x", [gains] { return cle::cumulative_product(*gains, 1); });
  visit("cumulative_max_x", [&] { return cle::cumulative_max(in.image, 1); });
  visit("product_x", [gains] { return cle::product_x_projection(*gains); });
  visit("product_y", [gains] { return cle::product_y_projection(*gains); });

  const auto classes = shared(cle::copy<std::uint8_t>((in.image > 1000) + (in.image > 2000)));
  const auto mask = shared(cle::copy<std::uint8_t>(in.image > 1000));
  const auto slab_mask = shared(cle::copy<std::uint8_t>(slab > 1000));
  visit("label_by_value", [classes] { return cle::label_by_value(*classes); });
  visit("label_18", [slab_mask] { return cle::label_by_value(*slab_mask, {.connectivity = 2}); });
  visit("max_position", [&] {
    const cle::table rows =
        cle::measure_objects(in.frame_labels, in.frame, {cle::property::max_position});
    const auto along_x = rows.numbers("max_position_x");
    return std::vector(along_x.begin(), along_x.end());
  });
  visit("chessboard", [mask] { return cle::distance_transform_cdt(*mask); });
  visit("chessboard_3d", [slab_mask] { return cle::distance_transform_cdt(*slab_mask); });
  visit("taxicab_3d", [slab_mask] {
    return cle::distance_transform_cdt(*slab_mask, cle::chamfer_metric::taxicab);
  });
}

}  // namespace bench
