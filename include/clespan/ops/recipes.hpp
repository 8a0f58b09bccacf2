#pragma once

/// \file
/// Whole jobs, made of the other operations.

#include <clespan/ops/recipes/nuclei.hpp>
