// A user of the bindings without exceptions and with OpenCL 3.0, who includes them after clespan.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include "module.hpp"

#include <CL/opencl.hpp>

module_calls plain_module() { return own_calls(); }
