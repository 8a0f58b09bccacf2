#pragma once

/// @file
/// Reading and writing TIFF files. Needs libtiff, pugixml and nlohmann-json, which the CMake target
/// `clespan::tiff` brings.

#include <clespan/io/tiff/read.hpp>
#include <clespan/io/tiff/write.hpp>
