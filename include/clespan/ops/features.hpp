#pragma once

/// \file
/// Vessels and neurites, edges, and the orientation of textures.

#include <clespan/ops/features/canny.hpp>
#include <clespan/ops/features/structure_tensor.hpp>
#include <clespan/ops/features/vessels.hpp>
