#pragma once

/// \file
/// Erosion, dilation and what is made of them, and local extrema.

#include <clespan/ops/morphology/binary.hpp>
#include <clespan/ops/morphology/binary_element.hpp>
#include <clespan/ops/morphology/custom_footprint.hpp>
#include <clespan/ops/morphology/extrema.hpp>
#include <clespan/ops/morphology/grayscale.hpp>
#include <clespan/ops/morphology/grayscale_element.hpp>
#include <clespan/ops/morphology/spread.hpp>
