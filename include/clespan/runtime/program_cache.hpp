#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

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
    compiled_kernel& found = kernels_[std::string(name)];
    if (found.handle() == nullptr) {
      found.name = name;
      cl_int status = CL_SUCCESS;
      found.handle = cl::Kernel(clCreateKernel(handle_(), found.name.c_str(), &status));
      check(status, text({"creating kernel ", name}));
    }
    return found;
  }

 private:
  friend class program_cache;

  std::mutex mutex_;
  cl::Program handle_;
  std::map<std::string, compiled_kernel> kernels_;
};

/// Builds each program once: from memory, else from disk, else from source.
class program_cache {
 public:
  program_cache(cl_device_id device, const device_info& info) : device_(device), info_(&info) {}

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

  static bool has_include(std::string_view source) {
    for (std::size_t hash = source.find('#'); hash != std::string_view::npos;
         hash = source.find('#', hash + 1)) {
      const std::size_t word = source.find_first_not_of(" \t", hash + 1);
      if (word != std::string_view::npos && source.substr(word).starts_with("include")) return true;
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
    const auto read = [&](cl_program_info key, auto& values) {
      check(clGetProgramInfo(program, key, count * sizeof(void*), static_cast<void*>(values.data()),
                             nullptr),
            "saving a program");
    };
    std::vector<cl_device_id> devices(count);
    std::vector<std::size_t> sizes(count);
    read(CL_PROGRAM_DEVICES, devices);
    read(CL_PROGRAM_BINARY_SIZES, sizes);
    std::vector<std::string> binaries(count);
    std::vector<char*> targets(count);
    std::size_t ours = 0;
    for (std::size_t i = 0; i < count; ++i) {
      binaries[i].resize(sizes[i]);
      targets[i] = binaries[i].data();
      if (devices[i] == device_) ours = i;
    }
    read(CL_PROGRAM_BINARIES, targets);
    return binaries[ours];
  }

  cl_device_id device_;
  const device_info* info_;
  std::mutex mutex_;
  std::map<std::string, compiled_program> programs_;
  std::atomic<std::size_t> compiled_{0};
  std::atomic<std::size_t> loaded_{0};
};

}  // namespace detail
}  // namespace clespan
