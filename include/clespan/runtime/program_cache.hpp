#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>
#include <mutex>
#include <string>
#include <string_view>

#include <clespan/base/light_vector.hpp>
#include <clespan/base/name_table.hpp>
#include <clespan/base/shape.hpp>
#include <clespan/runtime/device_info.hpp>
#include <clespan/runtime/disk_cache.hpp>

namespace clespan {

/// How a device came by its programs.
struct program_report {
  std::size_t compiled = 0;  ///< Built from source.
  std::size_t loaded = 0;    ///< Found in the cache on disk.
};

namespace detail {

/// A kernel function. Its arguments are shared state, so a launch holds the mutex.
struct compiled_kernel {
  std::string name;
  cl::Kernel handle;
  std::mutex mutex;
};

/// What the compiler is given.
struct program_text {
  std::string name;  // for messages
  std::string source;
  std::string options;
};

/// A built program and its kernels. It lives as long as the process.
class compiled_program {
 public:
  [[nodiscard]] cl_program handle() const { return handle_(); }

  CLESPAN_HOST_CONTROL compiled_kernel& kernel(std::string_view name) {
    const std::lock_guard lock(mutex_);
    compiled_kernel& found = kernels_[name];
    if (found.handle() == nullptr) {
      if (found.name.empty()) append_text(found.name, {name});
      cl_int status = CL_SUCCESS;
      found.handle = cl::Kernel(clCreateKernel(handle_(), found.name.c_str(), &status));
      check(status, text({"creating kernel ", name}));
    }
    return found;
  }

  /// What is known of a user's program beyond its code. `describe` is called until it succeeds.
  CLESPAN_HOST_CONTROL const counted& description(function_ref<shared<counted>()> describe) {
    const std::lock_guard lock(description_mutex_);
    if (!description_) description_ = describe();
    return *description_;
  }

 private:
  friend class program_cache;

  std::mutex mutex_;
  cl::Program handle_;
  name_table<compiled_kernel> kernels_;
  std::mutex description_mutex_;
  shared<counted> description_;
};

/// Builds each program once: from memory, else from disk, else from source.
class program_cache {
 public:
  program_cache(cl_device_id device, const device_info& info) noexcept
      : device_(device), info_(&info) {}

  /// `key` must determine the text, which is only put together on a miss. Throws build_error.
  CLESPAN_HOST_CONTROL compiled_program& get(cl_context context, const std::string& key,
                                             function_ref<program_text()> make_text) {
    compiled_program* program = nullptr;
    {
      const std::lock_guard lock(mutex_);
      program = &programs_[key];
    }
    const std::lock_guard lock(program->mutex_);
    if (program->handle_() == nullptr) program->handle_ = build(context, make_text());
    return *program;
  }

  [[nodiscard]] program_report report() const { return {compiled_.load(), loaded_.load()}; }

 private:
  CLESPAN_HOST_CONTROL cl::Program build(cl_context context, const program_text& wanted) {
    // Included files could change unseen.
    if (has_include(wanted.source)) {
      return compile(context, wanted);
    }
    const cache_file file(text({info_->platform, "\n", info_->name, "\n", info_->version, "\n",
                                info_->driver_version, "\n", wanted.options, "\n", wanted.source}));
    cl::Program program = load(context, file.load(), wanted.options);
    if (program() == nullptr) {
      program = compile(context, wanted);
      file.store([&] { return binary_of(program()); });
    }
    return program;
  }

  static bool has_include(const std::string& source) {
    for (const char* hash = std::strchr(source.c_str(), '#'); hash != nullptr;
         hash = std::strchr(hash + 1, '#')) {
      if (std::strncmp(hash + 1 + std::strspn(hash + 1, " \t"), "include", 7) == 0) return true;
    }
    return false;
  }

  // Null if there is no binary, or the driver rejects it.
  cl::Program load(cl_context context, const std::string& binary, const std::string& options) {
    if (binary.empty()) return {};
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    cl_int status = CL_SUCCESS;
    cl::Program program(
        clCreateProgramWithBinary(context, 1, &device_, &size, &bytes, nullptr, &status));
    if (status != CL_SUCCESS ||
        clBuildProgram(program(), 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
      return {};
    }
    ++loaded_;
    return program;
  }

  CLESPAN_HOST_CONTROL cl::Program compile(cl_context context, const program_text& wanted) {
    const std::string doing = text({"building ", wanted.name, " for ", info_->name});
    const char* source = wanted.source.c_str();
    cl_int status = CL_SUCCESS;
    cl::Program program(clCreateProgramWithSource(context, 1, &source, nullptr, &status));
    check(status, doing);
    status = clBuildProgram(program(), 1, &device_, wanted.options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
        status == CL_INVALID_BINARY) {
      fail<build_error>({doing, " failed", wanted.options.empty() ? "" : " with options ",
                         wanted.options, ":\n",
                         query_text(clGetProgramBuildInfo, program(), device_,
                                    cl_program_build_info{CL_PROGRAM_BUILD_LOG})});
    }
    check(status, doing);
    ++compiled_;
    return program;
  }

  // A borrowed context may have other devices, each with a slot in the driver's answer.
  CLESPAN_HOST_CONTROL std::string binary_of(cl_program program) const {
    const auto count =
        query<cl_uint>(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_NUM_DEVICES});
    const auto read = [&](cl_program_info key, void* values) {
      check(clGetProgramInfo(program, key, count * sizeof(void*), values, nullptr),
            "saving a program");
    };
    light_vector<void*> devices(count);
    dims sizes(count);
    read(CL_PROGRAM_DEVICES, static_cast<void*>(devices.data()));
    read(CL_PROGRAM_BINARY_SIZES, sizes.data());
    std::size_t total = 0;
    for (std::size_t i = 0; i < count; ++i) total += sizes[i];
    std::string binaries(total, '\0');
    light_vector<void*> targets(count);
    std::string_view ours;
    for (std::size_t i = 0, start = 0; i < count; start += sizes[i++]) {
      targets[i] = &binaries[start];
      if (devices[i] == device_) ours = {&binaries[start], sizes[i]};
    }
    read(CL_PROGRAM_BINARIES, static_cast<void*>(targets.data()));
    return text({ours});
  }

  cl_device_id device_;
  const device_info* info_;
  std::mutex mutex_;
  name_table<compiled_program> programs_;
  std::atomic<std::size_t> compiled_{0};
  std::atomic<std::size_t> loaded_{0};
};

}  // namespace detail
}  // namespace clespan
