#pragma once

/// \file
/// Blurs, derivatives and the statistics of a neighbourhood.

#include <clespan/ops/filter/gaussian.hpp>
