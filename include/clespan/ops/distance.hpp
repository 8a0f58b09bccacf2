#pragma once

/// \file
/// Exact distances: the distance transforms, nearest zeros and expanded labels.

#include <clespan/ops/distance/chamfer.hpp>
#include <clespan/ops/distance/transform.hpp>
