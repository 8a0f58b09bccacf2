#pragma once

/// \file
/// Denoising and sharpening, and measures of how well they did.

#include <clespan/ops/restoration/diffusion.hpp>
#include <clespan/ops/restoration/edge_preserving.hpp>
#include <clespan/ops/restoration/nl_means.hpp>
#include <clespan/ops/restoration/noise.hpp>
#include <clespan/ops/restoration/quality.hpp>
#include <clespan/ops/restoration/total_variation.hpp>
#include <clespan/ops/restoration/unsharp_mask.hpp>
