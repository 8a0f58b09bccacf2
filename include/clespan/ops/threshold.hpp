#pragma once

/// \file
/// Masks from images.

#include <clespan/ops/threshold/chan_vese.hpp>
#include <clespan/ops/threshold/histogram_methods.hpp>
#include <clespan/ops/threshold/local.hpp>
#include <clespan/ops/threshold/mean.hpp>
#include <clespan/ops/threshold/otsu.hpp>
#include <clespan/ops/threshold/yen.hpp>
