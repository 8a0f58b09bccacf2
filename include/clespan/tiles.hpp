#pragma once

/// \file
/// Volumes that are larger than the device: tiles, sliding windows, and their sources and sinks.

#include <clespan/tiles/apply.hpp>
#include <clespan/tiles/sliding_window.hpp>
#include <clespan/tiles/whole.hpp>
