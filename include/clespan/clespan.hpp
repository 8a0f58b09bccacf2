#pragma once

/// \file
/// All of clespan, except fft.hpp, mpi.hpp and the optional headers under io/ and interop/.

#include <clespan/core.hpp>
#include <clespan/ops/distance.hpp>
#include <clespan/ops/features.hpp>
#include <clespan/ops/filter.hpp>
#include <clespan/ops/flood.hpp>
#include <clespan/ops/generate.hpp>
#include <clespan/ops/label.hpp>
#include <clespan/ops/layout.hpp>
#include <clespan/ops/matrix.hpp>
#include <clespan/ops/measure.hpp>
#include <clespan/ops/morphology.hpp>
#include <clespan/ops/neighbours.hpp>
#include <clespan/ops/pointwise.hpp>
#include <clespan/ops/projection.hpp>
#include <clespan/ops/recipes.hpp>
#include <clespan/ops/reduce.hpp>
#include <clespan/ops/registration.hpp>
#include <clespan/ops/restoration.hpp>
#include <clespan/ops/structure.hpp>
#include <clespan/ops/threshold.hpp>
#include <clespan/ops/transform.hpp>
#include <clespan/tiles.hpp>
