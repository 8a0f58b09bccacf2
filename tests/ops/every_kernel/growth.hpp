#pragma once

#include <cstdint>

#include <clespan/engines/front.hpp>
#include <clespan/ops/label/growth.hpp>
#include <clespan/ops/label/morphology.hpp>
#include <clespan/ops/label/voronoi.hpp>

#include "../growth_reference.hpp"

namespace reference::growth {

inline void run_growth() {
  // More cells than one work-group takes alone.
  const cle::shape<3> tall{3, 45, 34};
  labels seeds(tall.size());
  for (std::uint32_t i = 0; i < seeds.size(); i += 271) seeds[i] = i + 1;
  const labels objects = grown(seeds, tall, 3);
  CHECK(pulled(cle::dilate_labels(pushed(seeds, tall), 3)) == objects);
  CHECK(pulled(cle::erode_labels(pushed(objects, tall), 3, {.ids = cle::label_ids::keep})) ==
        eroded(objects, tall, 3, false));

  // Few values make plateaus.
  const auto pixels = support::random_pixels<std::uint8_t>(cle::shape{2, 5, 7}, 5, 0, 5);
  CHECK(pulled(cle::voronoi_otsu_labeling(cle::push(pixels), 0, 0)) == voronoi_otsu(pixels));

  // Growth takes thousands of steps before it comes to this.
  auto row = row_of<std::uint32_t>({0, 4, 0, 2, 0, 3, 0, 0});
  const auto mask = row_of<std::uint8_t>({1, 1, 0, 1, 1, 1, 0, 1});
  const auto& grown_so_far = cle::detail::ref_of(row);
  cle::detail::fill_uncontested({"growth", grown_so_far}, cle::detail::ref_of(mask), grown_so_far);
  CHECK(pulled(row) == labels{4, 4, 0, 2, 0, 3, 0, 0});
}

}  // namespace reference::growth
