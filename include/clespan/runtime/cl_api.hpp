#pragma once

// The C++ bindings own the handles. Calls that can fail use the OpenCL 1.2 C functions instead,
// because the bindings throw or not as each object file was configured, and the linker picks one.
// Only what the user left unset is set here.
#include <cstddef>
#include <string>
#include <string_view>

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#if defined(CL_TARGET_OPENCL_VERSION)
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#elif defined(__APPLE__)
#define CL_HPP_TARGET_OPENCL_VERSION 120
#else
#define CL_HPP_TARGET_OPENCL_VERSION 300
#endif
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110  // some releases do not compile with 120
#endif

#include <CL/opencl.hpp>

#include <clespan/base/error.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

constexpr bool means_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
}

constexpr const char* meaning_of(cl_int status) {
  constexpr cl_int nvidia_illegal_access = -9999;
  switch (status) {
    case nvidia_illegal_access:
      return "the device was lost after a kernel reached outside its memory";
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is busy or was lost";
    case CL_COMPILER_NOT_AVAILABLE:
      return "the driver has no kernel compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
      return "the device ran out of resources, or was lost after a fault or a watchdog reset";
    case CL_OUT_OF_HOST_MEMORY:
      return "the driver is out of host memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "work queued earlier failed";
    case CL_INVALID_COMMAND_QUEUE:
      return "the queue is not valid, or the device was lost";
    case CL_INVALID_CONTEXT:
      return "the context is not valid, or is not the one that owns the other handles";
    case CL_INVALID_MEM_OBJECT:
      return "the memory handle is not valid";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      return "the work-group size does not suit the kernel or the grid (CLESPAN_GROUP_SIZE=64 "
             "makes "
             "that of the library's own kernels smaller)";
    default:
      return "the driver reported a failure";
  }
}

[[noreturn]] void fail_driver(cl_int status, const text_piece& doing);

/// The one checker of driver calls.
void check(cl_int status, const text_piece& doing);

/// Reads a fixed-size property with one of the clGet*Info functions.
template <class T, class Query, class... Keys>
T query(Query get_info, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  check(get_info(keys..., sizeof(T), static_cast<void*>(&value), nullptr), "querying the driver");
  return value;
}

std::string read_driver_text(function_ref<cl_int(std::size_t, void*, std::size_t*)> get_info);

/// Reads a text property with one of the clGet*Info functions.
template <class Query, class... Keys>
std::string query_text(Query get_info, Keys... keys) {
  return read_driver_text([&](std::size_t size, void* value, std::size_t* needed) {
    return get_info(keys..., size, value, needed);
  });
}

// Deprecated by OpenCL 2.0, yet the only way that every version has.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#elif defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)
#endif
inline cl::CommandQueue create_queue(cl_context context, cl_device_id device) {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status));
  check(status, "creating a stream");
  return queue;
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#elif defined(_MSC_VER)
#pragma warning(pop)
#endif

void wait_for(const cl::Event& event, std::string_view doing);

/// Whether an event has ended, well or badly.
bool has_ended(const cl::Event& event);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/cl_api.ipp>
#endif
