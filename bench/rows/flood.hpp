#pragma once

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

inline void add_flood(const inputs& in) {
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
