#pragma once

/// \file
/// Where a pattern lies in an image, and how each pixel moved between two. The shift of a whole
/// image is phase_cross_correlation(), in fft.hpp.

#include <clespan/ops/registration/match_template.hpp>
#include <clespan/ops/registration/optical_flow.hpp>
