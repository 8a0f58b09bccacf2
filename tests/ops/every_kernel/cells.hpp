#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <clespan/ops/filter.hpp>
#include <clespan/ops/flood.hpp>
#include <clespan/ops/measure.hpp>
#include <clespan/ops/threshold.hpp>

#include "../reference.hpp"

namespace reference {

inline void run_cells() {
  using enum cle::property;
  auto& tuning = cle::detail::device_of(cle::default_device().default_stream()).tuning;
  const std::uint32_t usual_piece = std::exchange(tuning.texture_piece, 8);
  auto labels = cle::create<std::uint8_t>(cle::shape{2, 9});
  cle::set(labels, 1);
  cle::set(labels.region({0, 0}, {2, 2}), 2);
  const cle::table rows = cle::measure_objects(labels, labels, {perimeter, haralick, mad_intensity},
                                               {.texture = {.levels = 2}});
  tuning.texture_piece = usual_piece;
  CHECK(rows.numbers("perimeter")[1] == 4);
  CHECK(rows.numbers("haralick_angular_second_moment")[0] == 1);
  CHECK(rows.numbers("mad_intensity")[0] == 0);

  CHECK(cle::label_overlaps(labels, labels).numbers("iou") == std::vector<double>{1, 1});

  CHECK(cle::threshold_isodata_value(row_of<std::uint16_t>({0, 2, 10, 12})) == 6);
  const auto ramp = row_of<float>({3, 1, 0, 2, 8});
  CHECK(pulled(cle::rolling_ball(ramp, 1)) == std::vector<float>{2, 1, 0, 1, 3});
  CHECK(pulled(cle::match_histograms(ramp, ramp * 2)) == std::vector<float>{6, 2, 0, 4, 16});
  CHECK(cle::pull(cle::equalize_adapthist(ramp, 5))[4] == 8);
  CHECK(pulled(cle::apply_hysteresis_threshold(ramp, 0, 5)) ==
        std::vector<std::uint8_t>{0, 0, 0, 1, 1});
  CHECK(pulled(cle::watershed(row_of<float>({0, 0, 0, 0, 0}), row_of<std::uint8_t>({1, 0, 0, 0, 2}),
                              {.compactness = 1, .watershed_line = true})) ==
        std::vector<std::uint32_t>{1, 1, 0, 2, 2});
}

}  // namespace reference
