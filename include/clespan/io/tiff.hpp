#pragma once

/// @file
/// Reading and writing TIFF files. Needs libtiff, pugixml and nlohmann-json, which the CMake target
/// `clespan::tiff` brings. With `clespan::io` the same functions are compiled only once.

#include <clespan/io/tiff/read.hpp>
#include <clespan/io/tiff/write.hpp>
