#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string_view>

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

CLESPAN_DECL kernel_tuning choose_tuning(cl_device_id id, const device_info& info) {
  const std::string_view forced = environment("CLESPAN_KERNELS");
  const bool for_cpu = forced == "cpu" || (forced != "gpu" && info.type == device_type::cpu);
  // A CPU that stands in for a GPU must run out of local memory where a GPU does.
  constexpr std::size_t usual_local_bytes = 49152;
  const std::size_t local_bytes = forced == "gpu"
                                      ? (std::min)(info.local_memory_bytes, usual_local_bytes)
                                      : info.local_memory_bytes;
  const std::size_t largest = local_bytes >= 32768 ? 256 : 128;
  const std::size_t group =
      for_cpu ? 1 : std::bit_floor((std::min)(info.max_work_group_size, largest));
  return {for_cpu, group, local_bytes, info.compute_units, has_many_registers(id, info)};
}

}  // namespace clespan::detail
