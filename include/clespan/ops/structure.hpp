#pragma once

/// \file
/// The structure of objects: skeletons and their branches, local thickness, and surface meshes.

#include <clespan/ops/structure/branches.hpp>
#include <clespan/ops/structure/marching_cubes.hpp>
#include <clespan/ops/structure/mesh.hpp>
#include <clespan/ops/structure/skeleton.hpp>
#include <clespan/ops/structure/thickness.hpp>
