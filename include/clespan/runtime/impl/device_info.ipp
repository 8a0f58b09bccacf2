#pragma once

#include <cstddef>

#include <clespan/runtime/device_info.hpp>

namespace clespan::detail {

CLESPAN_DECL device_info describe_device(cl_device_id id) {
  const auto words = [id](cl_device_info key) { return query_text(clGetDeviceInfo, id, key); };
  const auto word = [id](cl_device_info key) { return query<cl_uint>(clGetDeviceInfo, id, key); };
  const auto wide = [id](cl_device_info key) { return query<cl_ulong>(clGetDeviceInfo, id, key); };

  auto* const platform =
      query<cl_platform_id>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_PLATFORM});
  device_info info{words(CL_DEVICE_NAME),
                   words(CL_DEVICE_VENDOR),
                   query_text(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME}),
                   words(CL_DEVICE_VERSION),
                   words(CL_DRIVER_VERSION),
                   words(CL_DEVICE_EXTENSIONS)};
  const cl_ulong type = wide(CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) {
    info.type = device_type::gpu;
  } else if ((type & CL_DEVICE_TYPE_CPU) != 0) {
    info.type = device_type::cpu;
  }
  info.shares_host_memory = word(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  info.supports_double = info.has_extension("cl_khr_fp64");
  info.supports_images = word(CL_DEVICE_IMAGE_SUPPORT) != 0;
  info.compute_units = word(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.max_work_group_size =
      query<std::size_t>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_MAX_WORK_GROUP_SIZE});
  info.memory_bytes = wide(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_buffer_bytes = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory_bytes = wide(CL_DEVICE_LOCAL_MEM_SIZE);
  if (word(CL_DEVICE_AVAILABLE) == 0) {
    info.obstacle = "it is not available";
  } else if (word(CL_DEVICE_COMPILER_AVAILABLE) == 0) {
    info.obstacle = "its driver has no kernel compiler";
  } else if (info.version.starts_with("OpenCL 1.0") || info.version.starts_with("OpenCL 1.1")) {
    info.obstacle = text({"it has ", info.version, ", and 1.2 is needed"});
  } else if (words(CL_DEVICE_PROFILE) != "FULL_PROFILE" && !info.has_extension("cles_khr_int64")) {
    info.obstacle = "it has no 64-bit integers";
  }
  return info;
}

CLESPAN_DECL bool is_better_device(const device_info& a, const device_info& b) {
  const auto standing = [](const device_info& info) {
    if (!info.obstacle.empty()) return -2;
    for (const char* emulator : {"Emulation", "Simulator", "llvmpipe", "Basic Render"}) {
      if (contains_text({info.name}, {emulator})) return -1;
    }
    if (info.type == device_type::gpu) return info.shares_host_memory ? 2 : 3;
    return info.type == device_type::other ? 1 : 0;
  };
  return standing(a) != standing(b) ? standing(a) > standing(b) : a.memory_bytes > b.memory_bytes;
}

}  // namespace clespan::detail
