#pragma once

/// \file
/// Numbers and histograms of whole arrays.

#include <clespan/ops/reduce/histogram.hpp>
#include <clespan/ops/reduce/percentile.hpp>
#include <clespan/ops/reduce/range.hpp>
#include <clespan/ops/reduce/similarity.hpp>
#include <clespan/ops/reduce/sums.hpp>
