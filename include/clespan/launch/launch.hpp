#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>

#include <clespan/array/device_copy.hpp>
#include <clespan/array/storage.hpp>

namespace clespan::detail {

/// One value for clSetKernelArg: memory, a scalar or short vector, or room in local memory.
class argument {
 public:
  template <class T>
    requires std::is_arithmetic_v<T>
  argument(T value) noexcept : size_(sizeof(T)), is_real_(std::is_floating_point_v<T>) {
    std::memcpy(bytes_.data(), &value, sizeof(T));
  }

  /// The first `size` bytes at `value`, at most 128.
  static argument of_bytes(const void* value, std::size_t size) noexcept;

  /// `array` must outlive the launch call.
  static argument of_memory(const array_ref& array, use how) noexcept;

  static argument of_local_memory(std::size_t bytes) noexcept;

  /// Makes `line` wait for other streams' work on the memory.
  void acquire(const stream& line) const {
    if (memory_ != nullptr) memory_->acquire(line, use_);
  }

  [[nodiscard]] cl_int set(cl_kernel kernel, cl_uint index) const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_memory() const { return is_memory_; }
  [[nodiscard]] bool is_written() const { return use_ == use::write; }
  [[nodiscard]] bool is_local() const { return is_local_; }
  /// Unknown for bytes.
  [[nodiscard]] std::optional<bool> is_real() const { return is_real_; }

 private:
  argument() = default;

  storage* memory_ = nullptr;
  std::size_t size_ = 0;
  std::array<std::byte, 128> bytes_{};
  use use_ = use::read;
  bool is_memory_ = false;
  bool is_local_ = false;
  std::optional<bool> is_real_;
};

inline argument reads(const array_ref& array) { return argument::of_memory(array, use::read); }
inline argument writes(const array_ref& array) { return argument::of_memory(array, use::write); }

/// A kernel's int4: x, y, z and one more.
using int4 = std::array<cl_int, 4>;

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
  triple first{};  // the global offset
};

/// The one place where kernels are queued. An empty range queues nothing.
void launch(const stream& line, compiled_kernel& kernel, const nd_range& range,
            std::span<const argument> arguments);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/launch.ipp>
#endif
