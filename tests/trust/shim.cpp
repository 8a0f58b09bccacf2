#include "shim.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

namespace {

struct shim_state {
  std::mutex mutex;
  shim::behaviour behaviour;
  std::map<const void*, std::size_t> references;
  bool forbidden = false;
};

// Never destroyed, so that it sees calls during static destruction.
shim_state& state() {
  static auto* const instance = new shim_state();
  return *instance;
}

[[noreturn]] void give_up(const char* function, const char* offence) {
  std::fprintf(stderr, "%s %s\n", function, offence);
  std::_Exit(EXIT_FAILURE);
}

void count_reference(const void* handle) {
  const std::lock_guard lock(state().mutex);
  ++state().references[handle];
}

/// The status that the call must fail with, if any.
cl_int admit(const char* function, const void* object) {
  shim_state& shim = state();
  const std::lock_guard lock(shim.mutex);
  if (shim.forbidden) give_up(function, "was called during static destruction");
  if (!std::string_view(function).starts_with("clRelease")) {
    return shim.behaviour.fault ? shim.behaviour.fault(function) : CL_SUCCESS;
  }
  const auto held = shim.references.find(object);
  if (held == shim.references.end()) give_up(function, "released a handle that nobody holds");
  if (--held->second == 0) shim.references.erase(held);
  return CL_SUCCESS;
}

template <class Argument>
void count_if_new_event(Argument argument) {
  if constexpr (std::is_same_v<Argument, cl_event*>) {
    if (argument != nullptr) count_reference(*argument);
  }
}

template <class Argument>
const void* as_object(Argument argument) {
  if constexpr (std::is_pointer_v<Argument>) return argument;
  return nullptr;
}

/// Forwards a function that returns a status.
template <class... Arguments>
cl_int pass_on(const char* function, cl_int (*real)(Arguments...), Arguments... arguments) {
  const std::string_view name = function;
  const std::tuple all(arguments...);
  const void* const object = as_object(std::get<0>(all));
  if (const cl_int fault = admit(function, object); fault != CL_SUCCESS) {
    // On a real device, work that has failed is no longer running.
    if (name == "clFinish" || name == "clWaitForEvents") real(arguments...);
    return fault;
  }
  const cl_int status = real(arguments...);
  if (status != CL_SUCCESS) return status;
  if (name.starts_with("clRetain")) count_reference(object);
  (count_if_new_event(arguments), ...);
  constexpr std::size_t count = sizeof...(Arguments);
  if constexpr (std::is_same_v<std::tuple_element_t<count - 1, decltype(all)>, size_t* const>) {
    const std::lock_guard lock(state().mutex);
    auto* const answer = static_cast<char*>(std::get<count - 2>(all));
    if (state().behaviour.edit && answer != nullptr) {
      state().behaviour.edit(object, std::get<count - 4>(all), {answer, std::get<count - 3>(all)});
    }
  }
  return status;
}

/// Forwards a function that returns a handle or a mapping, and its status through a pointer.
template <class Made, class... Arguments>
Made* pass_on(const char* function, Made* (*real)(Arguments...), Arguments... arguments) {
  if (const cl_int fault = admit(function, nullptr); fault != CL_SUCCESS) {
    cl_int* const status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    if (status != nullptr) *status = fault;
    return nullptr;
  }
  Made* const made = real(arguments...);
  if (made == nullptr) return made;
  if (!std::is_void_v<Made>) count_reference(made);
  (count_if_new_event(arguments), ...);
  return made;
}

template <class Function>
struct signature;
template <class Result, class... Arguments>
struct signature<Result(Arguments...)> {
  using result = Result;
  using parameters = std::tuple<Arguments...>;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))
#define PARAMETER(name, i) std::tuple_element_t<i, signature<decltype(name)>::parameters> a##i
#define ARGUMENT(name, i) a##i
#define LIST_1(item, name) item(name, 0)
#define LIST_2(item, name) LIST_1(item, name), item(name, 1)
#define LIST_3(item, name) LIST_2(item, name), item(name, 2)
#define LIST_4(item, name) LIST_3(item, name), item(name, 3)
#define LIST_5(item, name) LIST_4(item, name), item(name, 4)
#define LIST_6(item, name) LIST_5(item, name), item(name, 5)
#define LIST_7(item, name) LIST_6(item, name), item(name, 6)
#define LIST_8(item, name) LIST_7(item, name), item(name, 7)
#define LIST_9(item, name) LIST_8(item, name), item(name, 8)
#define LIST_10(item, name) LIST_9(item, name), item(name, 9)
#define LIST_13(item, name) LIST_10(item, name), item(name, 10), item(name, 11), item(name, 12)

// Each function, with the number of its parameters.
#define FOR_EACH_FUNCTION(X)         \
  X(clBuildProgram, 6)               \
  X(clCreateBuffer, 5)               \
  X(clCreateCommandQueue, 4)         \
  X(clCreateContext, 6)              \
  X(clCreateImage, 6)                \
  X(clCreateKernel, 3)               \
  X(clCreateProgramWithBinary, 7)    \
  X(clEnqueueBarrierWithWaitList, 4) \
  X(clEnqueueCopyBuffer, 9)          \
  X(clEnqueueCopyBufferRect, 13)     \
  X(clEnqueueCopyBufferToImage, 9)   \
  X(clEnqueueCopyImageToBuffer, 9)   \
  X(clEnqueueFillBuffer, 9)          \
  X(clEnqueueFillImage, 8)           \
  X(clEnqueueMapBuffer, 10)          \
  X(clEnqueueMarkerWithWaitList, 4)  \
  X(clEnqueueNDRangeKernel, 9)       \
  X(clEnqueueReadBuffer, 9)          \
  X(clEnqueueUnmapMemObject, 6)      \
  X(clEnqueueWriteBuffer, 9)         \
  X(clFinish, 1)                     \
  X(clFlush, 1)                      \
  X(clGetCommandQueueInfo, 5)        \
  X(clGetContextInfo, 5)             \
  X(clGetDeviceIDs, 5)               \
  X(clGetDeviceInfo, 5)              \
  X(clGetEventInfo, 5)               \
  X(clGetEventProfilingInfo, 5)      \
  X(clGetImageInfo, 5)               \
  X(clGetKernelArgInfo, 6)           \
  X(clGetKernelInfo, 5)              \
  X(clGetKernelWorkGroupInfo, 6)     \
  X(clGetMemObjectInfo, 5)           \
  X(clGetPlatformIDs, 3)             \
  X(clGetPlatformInfo, 5)            \
  X(clGetProgramBuildInfo, 6)        \
  X(clGetProgramInfo, 5)             \
  X(clReleaseCommandQueue, 1)        \
  X(clReleaseContext, 1)             \
  X(clReleaseEvent, 1)               \
  X(clReleaseKernel, 1)              \
  X(clReleaseMemObject, 1)           \
  X(clReleaseProgram, 1)             \
  X(clRetainCommandQueue, 1)         \
  X(clRetainContext, 1)              \
  X(clRetainEvent, 1)                \
  X(clRetainKernel, 1)               \
  X(clRetainMemObject, 1)            \
  X(clRetainProgram, 1)              \
  X(clSetKernelArg, 4)               \
  X(clWaitForEvents, 2)

#define DEFINE(name, count)                                                          \
  extern "C" signature<decltype(name)>::result name(LIST_##count(PARAMETER, name)) { \
    static const auto real = REAL(name);                                             \
    return pass_on(#name, real, LIST_##count(ARGUMENT, name));                       \
  }
FOR_EACH_FUNCTION(DEFINE)

extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                                const char** pieces, const size_t* lengths,
                                                cl_int* status) {
  std::unique_lock lock(state().mutex);
  std::string source = state().behaviour.prelude;
  lock.unlock();
  for (cl_uint i = 0; i < count; ++i) {
    const bool counted = lengths != nullptr && lengths[i] > 0;
    source += counted ? std::string_view(pieces[i], lengths[i]) : std::string_view(pieces[i]);
  }
  const char* whole = source.c_str();
  const size_t length = source.size();
  return pass_on("clCreateProgramWithSource", REAL(clCreateProgramWithSource), context, cl_uint{1},
                 &whole, &length, status);
}

bool shim::covers(std::string_view function) {
#define IS_NAMED(name, count) function == #name ||
  return FOR_EACH_FUNCTION(IS_NAMED) function == "clCreateProgramWithSource";
}
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

shim::scope::scope(behaviour wanted) {
  const std::lock_guard lock(state().mutex);
  state().behaviour = std::move(wanted);
}

shim::scope::~scope() {
  const std::lock_guard lock(state().mutex);
  state().behaviour = {};
}

std::size_t shim::live_handles() {
  const std::lock_guard lock(state().mutex);
  std::size_t total = 0;
  for (const auto& [handle, references] : state().references) total += references;
  return total;
}

void shim::forbid_calls() {
  const std::lock_guard lock(state().mutex);
  state().forbidden = true;
}
