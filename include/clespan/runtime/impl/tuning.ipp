#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <string>

#include <clespan/base/environment.hpp>
#include <clespan/runtime/tuning.hpp>

namespace clespan::detail {

/// Only NVIDIA's extension reports the registers. Where they are memory, none can run out.
CLESPAN_DECL bool has_many_registers(cl_device_id id, const device_info& info) {
  const auto kinds = query<cl_device_type>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_TYPE});
  if ((kinds & CL_DEVICE_TYPE_CPU) != 0) return true;
  constexpr cl_device_info registers_per_block = 0x4002;
  return info.has_extension("cl_nv_device_attribute_query") &&
         query<cl_uint>(clGetDeviceInfo, id, registers_per_block) >= 65536;
}

/// `own`, or the smaller number that an environment variable gives.
CLESPAN_DECL std::size_t limited_by(const char* variable, std::size_t least, std::size_t own) {
  const std::string given = environment(variable);
  if (given.empty()) return own;
  std::size_t limit = 0;
  const char* const end = given.data() + given.size();
  if (std::from_chars(given.data(), end, limit).ptr != end || limit < least) {
    fail<argument_error>(
        {variable, " is '", given, "', but must be a whole number of ", least, " or more"});
  }
  return (std::min)(own, limit);
}

CLESPAN_DECL kernel_tuning choose_tuning(cl_device_id id, const device_info& info) {
  const std::string forced = environment("CLESPAN_KERNELS");
  const bool is_portable = forced == "portable";
  const bool as_gpu = is_portable || forced == "gpu";
  const bool for_cpu = forced == "cpu" || (!as_gpu && info.type == device_type::cpu);
  // A CPU that stands in for a GPU must run out of local memory where a GPU does.
  constexpr std::size_t usual_local_bytes = 49152;
  const std::size_t local_bytes = limited_by(
      "CLESPAN_LOCAL_MEMORY", 16384,
      as_gpu ? (std::min)(info.local_memory_bytes, usual_local_bytes) : info.local_memory_bytes);
  const std::size_t largest =
      limited_by("CLESPAN_GROUP_SIZE", 64, local_bytes >= 32768 ? 256 : 128);
  const std::size_t group =
      for_cpu ? 1 : std::bit_floor((std::min)(info.max_work_group_size, largest));
  return {for_cpu, group, local_bytes, info.compute_units,
          !is_portable && has_many_registers(id, info)};
}

}  // namespace clespan::detail
