#pragma once

#include <cstdint>
#include <vector>

#include <clespan/tiles/whole/components.hpp>

#include "ops/reference.hpp"

namespace reference {

inline void run_whole_volumes() {
  // The right tile's object begins in an earlier row than the left one's.
  const std::vector<std::uint8_t> mask{0, 0, 0, 1, 1, 0, 0, 1};
  const cle::tiled_volume volume(cle::mdspan(mask.data(), 2, 4),
                                 {.largest_tile = {2, 2}, .working_bytes_per_pixel = 8});
  CHECK(support::values_of(cle::pull(cle::connected_component_labeling(volume))) ==
        std::vector<std::uint32_t>{0, 0, 0, 1, 2, 0, 0, 1});
}

}  // namespace reference
