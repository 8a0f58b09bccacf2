#pragma once

/// \file
/// Answers about a whole volume that is only ever seen in tiles.

#include <clespan/tiles/whole/components.hpp>
#include <clespan/tiles/whole/distance.hpp>
#include <clespan/tiles/whole/flood.hpp>
#include <clespan/tiles/whole/intensities.hpp>
#include <clespan/tiles/whole/neighbors.hpp>
#include <clespan/tiles/whole/nuclei.hpp>
#include <clespan/tiles/whole/projections.hpp>
#include <clespan/tiles/whole/removal.hpp>
#include <clespan/tiles/whole/statistics.hpp>
#include <clespan/tiles/whole/steps.hpp>
#include <clespan/tiles/whole/thresholds.hpp>
#include <clespan/tiles/whole/transform.hpp>
