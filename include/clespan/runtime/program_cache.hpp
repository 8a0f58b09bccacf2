#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <clespan/base/shape.hpp>
#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/disk_cache.hpp>

namespace clespan::detail {

/// A kernel function. Its arguments are shared state, so a launch holds the mutex.
struct compiled_kernel {
  std::string name;
  cl::Kernel handle;
  std::size_t largest_group = 0;
  std::mutex mutex;
  cl::Event last_launch;  // only where launches must take turns
  std::uint64_t last_queue = 0;
};

/// What the compiler is given.
struct program_text {
  std::string name;  // for messages
  std::string source;
  std::string options;
};

/// What the cache on disk knows a driver and its device by.
std::string driver_key(const device_info& info);

/// From source. Throws build_error.
cl::Program compile_program(cl_context context, cl_device_id device, const device_info& info,
                            const program_text& wanted);

struct signatures;

/// A built program and its kernels. It lives as long as the process.
class compiled_program {
 public:
  [[nodiscard]] cl_program handle() const { return handle_(); }
  [[nodiscard]] const program_text& built_from() const { return text_; }

  compiled_kernel& kernel(std::string_view name);

  /// What is known of a user's program beyond its code. `describe` is called until it succeeds.
  const signatures& description(function_ref<std::shared_ptr<signatures>()> describe);

 private:
  friend class program_cache;

  std::mutex mutex_;
  cl_device_id device_ = nullptr;
  cl::Program handle_;
  program_text text_;
  std::map<std::string, compiled_kernel, std::less<>> kernels_;
  std::mutex description_mutex_;
  std::shared_ptr<signatures> description_;
};

/// Builds each program once: from memory, else from disk, else from source.
class program_cache {
 public:
  program_cache(cl_device_id device, const device_info& info) noexcept
      : device_(device), info_(&info) {}

  /// `key` must determine the text, which is only put together on a miss. Throws build_error.
  compiled_program& get(cl_context context, const std::string& key,
                        function_ref<program_text()> make_text);

  [[nodiscard]] program_report report() const { return {compiled_.load(), loaded_.load()}; }

 private:
  cl::Program build(cl_context context, const program_text& wanted);

  static bool has_include(const std::string& source);

  cl::Program load(cl_context context, const std::string& binary, const std::string& options);

  cl::Program compile(cl_context context, const program_text& wanted);

  std::string binary_of(cl_program program) const;

  cl_device_id device_;
  const device_info* info_;
  std::mutex mutex_;
  std::map<std::string, compiled_program, std::less<>> programs_;
  std::atomic<std::size_t> compiled_{0};
  std::atomic<std::size_t> loaded_{0};
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/program_cache.ipp>
#endif
