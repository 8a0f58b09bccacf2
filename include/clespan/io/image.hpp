#pragma once

/// @file
/// Reading and writing images of any format: TIFF, LSM, OME-Zarr, NIfTI, NRRD, MHA, MRC, DICOM and
/// PNG. The CMake target `clespan::io` builds in those whose libraries it finds.

#include <clespan/io/image/list.hpp>
#include <clespan/io/image/load.hpp>
#include <clespan/io/image/read.hpp>
#include <clespan/io/image/write.hpp>
