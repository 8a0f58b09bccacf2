#pragma once

/// \file
/// Operations that make pixels from positions and parameters.

#include <clespan/ops/generate/points.hpp>
#include <clespan/ops/generate/set.hpp>
#include <clespan/ops/generate/tissue.hpp>
