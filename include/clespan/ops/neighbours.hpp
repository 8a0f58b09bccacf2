#pragma once

/// \file
/// Which objects touch or lie near one another, and summaries of their neighbours.

#include <clespan/ops/neighbours/distances.hpp>
#include <clespan/ops/neighbours/maps.hpp>
#include <clespan/ops/neighbours/matrices.hpp>
#include <clespan/ops/neighbours/proximity.hpp>
#include <clespan/ops/neighbours/statistics.hpp>
#include <clespan/ops/neighbours/touching.hpp>
#include <clespan/ops/neighbours/values.hpp>
