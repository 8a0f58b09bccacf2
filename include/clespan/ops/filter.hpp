#pragma once

/// \file
/// Blurs, derivatives and the statistics of a neighbourhood.

#include <clespan/ops/filter/background.hpp>
#include <clespan/ops/filter/clahe.hpp>
#include <clespan/ops/filter/convolve.hpp>
#include <clespan/ops/filter/convolve1d.hpp>
#include <clespan/ops/filter/derivatives.hpp>
#include <clespan/ops/filter/exposure.hpp>
#include <clespan/ops/filter/gaussian.hpp>
#include <clespan/ops/filter/gaussian_derivative.hpp>
#include <clespan/ops/filter/illumination.hpp>
#include <clespan/ops/filter/local_statistics.hpp>
#include <clespan/ops/filter/rank.hpp>
#include <clespan/ops/filter/ridges.hpp>
#include <clespan/ops/filter/sized_box.hpp>
