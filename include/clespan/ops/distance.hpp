#pragma once

/// \file
/// Exact Euclidean distances: the distance transform, nearest zeros and expanded labels.

#include <clespan/ops/distance/transform.hpp>
