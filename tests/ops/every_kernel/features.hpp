#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include <clespan/ops/features.hpp>
#include <clespan/runtime/device_state.hpp>

#include "../line_reference.hpp"

inline void run_features() {
  using namespace reference;
  const auto classes = support::random_pixels<std::uint8_t>(cle::shape{3, 35, 5}, 1, 0, 3);
  const auto array = cle::push(classes);
  const auto valley = row_of<float>({9, 9, 9, 0, 9, 9, 9});
  CHECK(pulled(cle::frangi(valley, {.sigmas = {0.5}}))[3] > 0.8);
  CHECK(pulled(cle::meijering(valley, {.sigmas = {0.5}}))[3] > 0.99);
  const auto corner = array.region({0, 0, 0}, {3, 9, 5});
  CHECK(std::ranges::max(pulled(cle::canny(corner, 0))) == 1);
  CHECK(std::ranges::max(pulled(cle::structure_tensor_direction(corner, 0)[0])) > 0);
  CHECK(pulled(cle::label_by_value(array, {.connectivity = 2})) == equal_parts(classes, 2));
  CHECK(pulled(cle::distance_transform_cdt(array)) ==
        steps_to_zeros(classes, cle::chamfer_metric::chessboard));

  // Lines are cut into parts only where they are few, and on a CPU also long.
  const auto& tuning = cle::detail::device_of(cle::default_device().default_stream()).tuning;
  const cle::shape<3> line{1, 1, tuning.for_cpu ? 66000 : 2100};
  for (const cle::shape<3>& extents : {classes.shape(), line}) {
    const auto pixels = support::random_pixels<std::uint8_t>(extents, 2);
    const std::size_t axis = extents == line ? 2 : 1;
    CHECK(pulled(cle::cumulative_sum(cle::push(pixels), axis)) ==
          running<std::uint64_t>(pixels, axis, std::plus<>()));
  }
}
