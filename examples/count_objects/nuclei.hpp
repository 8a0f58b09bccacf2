#pragma once

#include <cstdint>

#include <clespan/base/host_array.hpp>

clespan::shape<3> nuclei_shape();

/// A noisy volume with 48 separate nuclei of unequal size and brightness; always the same one.
clespan::host_array<std::uint16_t, 3> generate_nuclei();
