#pragma once

/// \file
/// Operations that make label images, and that edit them.

#include <clespan/ops/label/components.hpp>
#include <clespan/ops/label/edges.hpp>
#include <clespan/ops/label/gauss_otsu.hpp>
#include <clespan/ops/label/growth.hpp>
#include <clespan/ops/label/morphology.hpp>
#include <clespan/ops/label/relabel.hpp>
#include <clespan/ops/label/remove.hpp>
#include <clespan/ops/label/spots.hpp>
#include <clespan/ops/label/voronoi.hpp>
