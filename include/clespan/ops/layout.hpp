#pragma once

/// \file
/// Operations that move pixels without changing them. An output of another pixel type is converted
/// as by copy().

#include <clespan/ops/layout/assemble.hpp>
#include <clespan/ops/layout/crop.hpp>
#include <clespan/ops/layout/positions.hpp>
#include <clespan/ops/layout/reorder.hpp>
#include <clespan/ops/pointwise/copy.hpp>
