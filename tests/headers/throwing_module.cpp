// A user of the bindings with exceptions and OpenCL 1.2, who includes them before clespan.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "module.hpp"

module_calls throwing_module() { return own_calls(); }
