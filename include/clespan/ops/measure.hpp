#pragma once

/// \file
/// Measurements of labelled objects, as tables and as maps.

#include <clespan/ops/measure/extended_statistics.hpp>
#include <clespan/ops/measure/locations.hpp>
#include <clespan/ops/measure/maps.hpp>
#include <clespan/ops/measure/objects.hpp>
#include <clespan/ops/measure/relations.hpp>
#include <clespan/ops/measure/spots.hpp>
#include <clespan/ops/measure/statistics.hpp>
#include <clespan/ops/measure/table_maps.hpp>
