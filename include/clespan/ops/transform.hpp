#pragma once

/// \file
/// Operations that resample an array on another grid.

#include <clespan/ops/transform/affine.hpp>
#include <clespan/ops/transform/pyramid.hpp>
#include <clespan/ops/transform/resize.hpp>
#include <clespan/ops/transform/spacing.hpp>
#include <clespan/ops/transform/warp.hpp>
