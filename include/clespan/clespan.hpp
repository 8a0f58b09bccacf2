#pragma once

/// \file
/// All of clespan, except the optional headers under io/ and interop/.

#include <clespan/core.hpp>
#include <clespan/ops/filter.hpp>
#include <clespan/ops/label/components.hpp>
#include <clespan/ops/label/gauss_otsu.hpp>
#include <clespan/ops/measure/statistics.hpp>
#include <clespan/ops/morphology.hpp>
#include <clespan/ops/pointwise/arithmetic.hpp>
#include <clespan/ops/pointwise/copy.hpp>
#include <clespan/ops/reduce/histogram.hpp>
#include <clespan/ops/reduce/range.hpp>
#include <clespan/ops/threshold/otsu.hpp>
