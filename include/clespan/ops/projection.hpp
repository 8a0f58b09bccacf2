#pragma once

/// \file
/// Reductions along one axis, and planes picked from a stack.

#include <clespan/ops/projection/axis.hpp>
#include <clespan/ops/projection/focus.hpp>
#include <clespan/ops/projection/height_map.hpp>
