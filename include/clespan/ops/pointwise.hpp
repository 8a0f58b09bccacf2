#pragma once

/// \file
/// Expressions, and the named operations that work pixel by pixel.

#include <clespan/expr/functions.hpp>
#include <clespan/ops/pointwise/arithmetic.hpp>
#include <clespan/ops/pointwise/color.hpp>
#include <clespan/ops/pointwise/comparison.hpp>
#include <clespan/ops/pointwise/contrast.hpp>
#include <clespan/ops/pointwise/copy.hpp>
#include <clespan/ops/pointwise/maths.hpp>
#include <clespan/ops/pointwise/selection.hpp>
