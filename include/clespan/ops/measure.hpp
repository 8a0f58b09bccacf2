#pragma once

/// \file
/// Measurements of labelled objects, as tables and as maps.

#include <clespan/ops/measure/statistics.hpp>
