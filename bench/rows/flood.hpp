#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <clespan/ops/flood.hpp>

#include "../inputs.hpp"
#include "../row.hpp"

namespace bench {

/// The blurred spots upside down, with a marker in each pit of the mask; and the volume less 500.
struct flood_inputs {
  explicit flood_inputs(const inputs& in)
      : relief(cle::evaluate(-cle::gaussian_blur(in.floats, 2))),
        markers(cle::connected_component_labeling(cle::detect_minima(relief) && in.mask)),
        seed(cle::evaluate<std::uint16_t>(in.volume - 500)) {}

  cle::device_array<float, 3> relief;
  cle::device_array<std::uint32_t, 3> markers;
  cle::device_array<std::uint16_t, 3> seed;
};

/// A corridor, a pixel wide, that winds from a corner to the middle of a square.
inline cle::host_array<std::uint8_t, 2> spiral(std::size_t side) {
  cle::host_array<std::uint8_t, 2> walk(cle::shape{side, side});
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x) {
      const std::size_t ring = std::min({x, y, side - 1 - x, side - 1 - y});
      const bool is_turn = y == x + 1 && x == ring;
      walk(y, x) = (ring % 2 == 0) != is_turn ? 1 : 0;
    }
  }
  return walk;
}

inline auto split_nuclei(const inputs& in) {
  const auto hills = cle::gaussian_blur(cle::distance_transform(in.mask), 1);
  const auto markers = cle::connected_component_labeling(cle::h_maxima(hills, 0.5));
  return cle::labels_statistics(cle::watershed(-hills, markers, {.mask = in.mask}), in.volume);
}

inline void add_flood(const inputs& in) {
  const auto corridor = cle::push(spiral(2 * in.edge)).view();
  auto start = cle::create_like(corridor);
  cle::set(start, 0);
  cle::set(start.region({0, 0}, {1, 1}), 1);
  row("reconstruction_spiral",
      [corridor, seed = start.view()] { return cle::reconstruction(seed, corridor); });
  row("split_nuclei", [&in] { return split_nuclei(in); });
  const auto own = std::make_shared<flood_inputs>(in);
  row("watershed",
      [own, &in] { return cle::watershed(own->relief, own->markers, {.mask = in.mask}); });
  row("reconstruction", [own, &in] { return cle::reconstruction(own->seed, in.volume); });
}

inline void save_flood(const inputs& in, const saver& save) {
  const flood_inputs own(in);
  save("watershed", cle::pull(cle::watershed(own.relief, own.markers, {.mask = in.mask})));
  save("reconstruction", cle::pull(cle::copy<float>(cle::reconstruction(own.seed, in.volume))));
}

}  // namespace bench
