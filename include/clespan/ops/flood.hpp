#pragma once

/// \file
/// Operations in which a value travels any distance: watershed, reconstruction and their kin.

#include <clespan/ops/flood/extrema.hpp>
#include <clespan/ops/flood/holes.hpp>
#include <clespan/ops/flood/reconstruction.hpp>
#include <clespan/ops/flood/watershed.hpp>
