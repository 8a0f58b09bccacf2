#pragma once

/// \file
/// Which objects touch or lie near one another, and summaries of their neighbours.

#include <clespan/ops/neighbors/distances.hpp>
#include <clespan/ops/neighbors/maps.hpp>
#include <clespan/ops/neighbors/matrices.hpp>
#include <clespan/ops/neighbors/proximity.hpp>
#include <clespan/ops/neighbors/statistics.hpp>
#include <clespan/ops/neighbors/touching.hpp>
#include <clespan/ops/neighbors/values.hpp>
