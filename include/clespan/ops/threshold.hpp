#pragma once

/// \file
/// Masks from images.

#include <clespan/ops/threshold/chan_vese.hpp>
#include <clespan/ops/threshold/mean.hpp>
#include <clespan/ops/threshold/otsu.hpp>
#include <clespan/ops/threshold/yen.hpp>
