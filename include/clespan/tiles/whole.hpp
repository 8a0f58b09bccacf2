#pragma once

/// \file
/// Answers about a whole volume that is only ever seen in tiles.

#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/intensities.hpp>
#include <clespan/tiles/whole/statistics.hpp>
