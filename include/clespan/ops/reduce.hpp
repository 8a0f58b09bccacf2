#pragma once

/// \file
/// Numbers and histograms of whole arrays, and running totals along an axis.

#include <clespan/ops/reduce/cumulative.hpp>
#include <clespan/ops/reduce/histogram.hpp>
#include <clespan/ops/reduce/percentile.hpp>
#include <clespan/ops/reduce/range.hpp>
#include <clespan/ops/reduce/similarity.hpp>
#include <clespan/ops/reduce/sums.hpp>
