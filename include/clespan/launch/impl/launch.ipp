#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <span>

#include <clespan/launch/launch.hpp>
#include <clespan/runtime/exit_guard.hpp>
#include <clespan/runtime/submit.hpp>

namespace clespan::detail {

CLESPAN_DECL argument argument::of_bytes(const void* value, std::size_t size) noexcept {
  argument result;
  result.size_ = size;
  std::memcpy(result.bytes_.data(), value, size);
  return result;
}

CLESPAN_DECL argument argument::of_memory(const array_ref& array, use how) noexcept {
  argument result;
  result.size_ = sizeof(cl_mem);
  result.memory_ = array.memory.get();
  result.use_ = how;
  result.is_memory_ = true;
  return result;
}

CLESPAN_DECL argument argument::of_local_memory(std::size_t bytes) noexcept {
  argument result;
  result.size_ = bytes;
  result.is_local_ = true;
  return result;
}

CLESPAN_DECL cl_int argument::set(cl_kernel kernel, cl_uint index) const {
  cl_mem handle = memory_ != nullptr ? memory_->handle() : nullptr;
  const void* value = memory_ != nullptr ? static_cast<const void*>(&handle) : bytes_.data();
  return clSetKernelArg(kernel, index, size_, is_local_ ? nullptr : value);
}

CLESPAN_DECL void launch(const stream& line, compiled_kernel& kernel, const nd_range& range,
                         std::span<const argument> arguments) {
  if (range.global[0] == 0 || range.global[1] == 0 || range.global[2] == 0) return;
  const bool is_cpu = device_of(line).info.type == device_type::cpu;
  if (is_cpu) exit_guard::watch(queue_of(line));
  for (const argument& value : arguments) value.acquire(line);
  const std::lock_guard lock(kernel.mutex);
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const cl_int status = arguments[index].set(kernel.handle(), index);
    if (status != CL_SUCCESS) fail_driver(status, text({kernel.name, ": argument ", index}));
  }
  // PoCL aborts if one kernel runs on two streams at once with grids of different sizes.
  const bool takes_turns = is_cpu && is_pocl(device_of(line).info);
  const std::uint64_t number = queue_of(line)->number;
  const bool waits = kernel.last_launch() != nullptr && kernel.last_queue != number;
  const auto enqueue = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueNDRangeKernel(queue, kernel.handle(), range.axes, range.first.data(),
                                  range.global.data(),
                                  range.local[0] == 0 ? nullptr : range.local.data(), waits ? 1 : 0,
                                  waits ? &kernel.last_launch() : nullptr, event);
  };
  submit(line, {kernel.name}, enqueue, takes_turns ? &kernel.last_launch : nullptr);
  kernel.last_queue = number;
}

}  // namespace clespan::detail
