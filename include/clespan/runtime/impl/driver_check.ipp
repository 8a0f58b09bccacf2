#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/runtime/disk_cache.hpp>
#include <clespan/runtime/driver_check.hpp>
#include <clespan/runtime/program_cache.hpp>

namespace clespan::detail {

// It moves pixels as the library's kernels do: in unions, within structs, within a private array.
// Mesa 25.0 loses the first of those. If a second member is read, its compiler ends the process.
inline constexpr std::string_view known_answers_source = R"(
typedef struct {
  union { uint4 bits; float at[4]; } pack;
} loaded;

static loaded load(global const uint4* pixels, ulong place) {
  loaded found;
  found.pack.bits = pixels[place];
  return found;
}

kernel void triple(global const uint4* src, global uint4* dst) {
  loaded halves[2];
  for (int k = 0; k < 2; ++k) halves[k] = load(src, k * 256 + (int)get_global_id(0));
  for (int k = 0; k < 2; ++k) {
    union { uint4 bits; float at[4]; } result;
    for (int lane = 0; lane < 4; ++lane) result.at[lane] = 3 * halves[k].pack.at[lane];
    dst[k * 256 + (int)get_global_id(0)] = result.bits;
  }
}
)";

CLESPAN_DECL bool gives_known_answers(cl_context context, cl_device_id device,
                                      const device_info& info) {
  constexpr std::size_t items = 256;
  constexpr std::string_view doing = "checking the driver";
  std::vector<float> pixels(8 * items);
  for (std::size_t k = 0; k < pixels.size(); ++k) pixels[k] = static_cast<float>(k + 1);
  const std::size_t bytes = pixels.size() * sizeof(float);

  const cl::Program program = compile_program(
      context, device, info, {"the driver's check", text({known_answers_source}), ""});
  cl_int status = CL_SUCCESS;
  const cl::Kernel kernel(clCreateKernel(program(), "triple", &status));
  check(status, doing);
  const auto as_argument = [&](cl_uint index) {
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, pixels.data(), &status);
    check(status, doing);
    cl::Buffer owner(memory);
    check(clSetKernelArg(kernel(), index, sizeof(cl_mem), static_cast<void*>(&memory)), doing);
    return owner;
  };
  const cl::Buffer src = as_argument(0);
  const cl::Buffer dst = as_argument(1);
  const cl::CommandQueue queue = create_queue(context, device);
  check(clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
        doing);
  check(clEnqueueReadBuffer(queue(), dst(), CL_TRUE, 0, bytes, pixels.data(), 0, nullptr, nullptr),
        doing);
  for (std::size_t k = 0; k < pixels.size(); ++k) {
    if (pixels[k] != static_cast<float>(3 * (k + 1))) return false;
  }
  return true;
}

CLESPAN_DECL void require_sound_driver(cl_context context, cl_device_id device,
                                       const device_info& info) {
  const cache_file verdict(text({driver_key(info), known_answers_source}));
  if (!verdict.load().empty()) return;
  if (!gives_known_answers(context, device, info)) {
    fail<device_error>(
        {"the driver of ", info.name, " (", info.platform, " ", info.driver_version,
         ") computes wrong pixels, so it is not used. Update it (Mesa 25.0 has this fault, and ",
         "26.1 has not), or choose another device with CLESPAN_DEVICE"});
  }
  verdict.store([] { return std::string("passed"); });
}

}  // namespace clespan::detail
