#pragma once

#include <cstdint>
#include <vector>

#include <clespan/ops/morphology/extrema.hpp>
#include <clespan/tiles/apply.hpp>
#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/flood.hpp>

#include "ops/reference.hpp"

namespace reference {

// One tile each, so that its threads take turns: Oclgrind's runtime is not thread-safe.
inline void run_whole_volumes() {
  const std::vector<std::uint8_t> mask{0, 0, 0, 1, 1, 0, 0, 1};
  const cle::tiled_volume volume(cle::mdspan(mask.data(), 2, 4), {.working_bytes_per_pixel = 8});
  CHECK(support::values_of(cle::pull(cle::connected_component_labeling(volume))) ==
        std::vector<std::uint32_t>{0, 0, 0, 1, 2, 0, 0, 1});

  const std::vector<std::uint8_t> plateau{0, 5, 5, 5, 0};
  const cle::tiled_volume row(cle::mdspan(plateau.data(), 5), {.working_bytes_per_pixel = 64});
  CHECK(support::values_of(cle::pull(cle::local_maxima(row))) ==
        std::vector<std::uint8_t>{0, 1, 1, 1, 0});

  const auto marks = cle::apply_tiled(cle::mdspan(plateau.data(), 5),
                                      [](const auto& tile) { return cle::detect_maxima(tile); },
                                      {.working_bytes_per_pixel = 64});
  CHECK(support::values_of(marks) == std::vector<std::uint8_t>{0, 0, 1, 0, 0});
}

}  // namespace reference
