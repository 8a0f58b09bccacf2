#pragma once

/// \file
/// Devices, arrays, transfers and your own kernels, without the ready-made operations.

#include <clespan/array/borrow.hpp>
#include <clespan/array/create.hpp>
#include <clespan/array/device_array.hpp>
#include <clespan/array/print.hpp>
#include <clespan/array/transfer.hpp>
#include <clespan/launch/program.hpp>
#include <clespan/launch/registry.hpp>
#include <clespan/processing/pipeline.hpp>
#include <clespan/runtime/device.hpp>
#include <clespan/runtime/profiler.hpp>
#include <clespan/runtime/stream.hpp>
