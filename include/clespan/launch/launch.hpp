#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <span>
#include <type_traits>

#include <clespan/array/device_copy.hpp>
#include <clespan/runtime/exit_guard.hpp>

namespace clespan::detail {

/// One value for clSetKernelArg: memory, a scalar or short vector, or room in local memory.
class argument {
 public:
  template <class T>
    requires std::is_arithmetic_v<T>
  CLESPAN_OUT_OF_LINE argument(T value) noexcept : size_(sizeof(T)) {
    std::memcpy(bytes_.data(), &value, sizeof(T));
  }

  /// The first `size` bytes at `value`, at most 128.
  CLESPAN_OUT_OF_LINE static argument of_bytes(const void* value, std::size_t size) noexcept {
    argument result;
    result.size_ = size;
    std::memcpy(result.bytes_.data(), value, size);
    return result;
  }

  /// `array` must outlive the launch call.
  CLESPAN_OUT_OF_LINE static argument of_memory(const array_ref& array, use how) noexcept {
    argument result;
    result.size_ = sizeof(cl_mem);
    result.memory_ = array.memory.get();
    result.use_ = how;
    return result;
  }

  CLESPAN_OUT_OF_LINE static argument of_local_memory(std::size_t bytes) noexcept {
    argument result;
    result.size_ = bytes;
    result.is_local_ = true;
    return result;
  }

  /// Makes `line` wait for other streams' work on the memory.
  void acquire(const stream& line) const {
    if (memory_ != nullptr) memory_->acquire(line, use_);
  }

  [[nodiscard]] cl_int set(cl_kernel kernel, cl_uint index) const {
    cl_mem handle = memory_ != nullptr ? memory_->handle() : nullptr;
    const void* value = memory_ != nullptr ? static_cast<const void*>(&handle) : bytes_.data();
    return clSetKernelArg(kernel, index, size_, is_local_ ? nullptr : value);
  }

 private:
  argument() = default;

  storage* memory_ = nullptr;
  std::size_t size_ = 0;
  std::array<std::byte, 128> bytes_{};
  use use_ = use::read;
  bool is_local_ = false;
};

inline argument reads(const array_ref& array) { return argument::of_memory(array, use::read); }
inline argument writes(const array_ref& array) { return argument::of_memory(array, use::write); }

/// An OpenCL vector, such as int4.
template <class T, std::size_t Count>
argument vector_argument(const std::array<T, Count>& values) {
  return argument::of_bytes(values.data(), sizeof(values));
}

/// The work-items of a launch, x first. A `local` of zeros leaves the work-groups to the driver.
struct nd_range {
  cl_uint axes = 1;
  triple global{1, 1, 1};
  triple local{};
};

/// The one place where kernels are queued. An empty range queues nothing.
CLESPAN_HOST_CONTROL inline void launch(const stream& line, compiled_kernel& kernel,
                                        const nd_range& range,
                                        std::span<const argument> arguments) {
  if (range.global[0] == 0 || range.global[1] == 0 || range.global[2] == 0) return;
  if (device_of(line).info.type == device_type::cpu) exit_guard::watch(queue_of(line));
  for (const argument& value : arguments) value.acquire(line);
  const std::lock_guard lock(kernel.mutex);
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const cl_int status = arguments[index].set(kernel.handle(), index);
    if (status != CL_SUCCESS) fail_driver(status, text({kernel.name, ": argument ", index}));
  }
  submit(line, {kernel.name}, [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueNDRangeKernel(queue, kernel.handle(), range.axes, nullptr, range.global.data(),
                                  range.local[0] == 0 ? nullptr : range.local.data(), 0, nullptr,
                                  event);
  });
}

}  // namespace clespan::detail
