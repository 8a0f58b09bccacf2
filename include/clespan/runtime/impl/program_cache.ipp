#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/runtime/program_cache.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string driver_key(const device_info& info) {
  return text(
      {info.platform, "\n", info.name, "\n", info.version, "\n", info.driver_version, "\n"});
}

CLESPAN_DECL cl::Program compile_program(cl_context context, cl_device_id device,
                                         const device_info& info, const program_text& wanted) {
  const std::string doing = text({"building ", wanted.name, " for ", info.name});
  const char* source = wanted.source.c_str();
  cl_int status = CL_SUCCESS;
  cl::Program program(clCreateProgramWithSource(context, 1, &source, nullptr, &status));
  check(status, doing);
  status = clBuildProgram(program(), 1, &device, wanted.options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
      status == CL_INVALID_BINARY) {
    fail<build_error>({doing, " failed", wanted.options.empty() ? "" : " with options ",
                       wanted.options, ":\n",
                       query_text(clGetProgramBuildInfo, program(), device,
                                  cl_program_build_info{CL_PROGRAM_BUILD_LOG})});
  }
  check(status, doing);
  return program;
}

CLESPAN_DECL compiled_kernel& compiled_program::kernel(std::string_view name) {
  const std::lock_guard lock(mutex_);
  compiled_kernel& found = kernels_[std::string(name)];
  if (found.handle() == nullptr) {
    if (found.name.empty()) append_text(found.name, {name});
    cl_int status = CL_SUCCESS;
    cl::Kernel created(clCreateKernel(handle_(), found.name.c_str(), &status));
    check(status, text({"creating kernel ", name}));
    found.largest_group = query<std::size_t>(clGetKernelWorkGroupInfo, created(), device_,
                                             cl_kernel_work_group_info{CL_KERNEL_WORK_GROUP_SIZE});
    found.handle = std::move(created);
  }
  return found;
}

CLESPAN_DECL const signatures& compiled_program::description(
    function_ref<std::shared_ptr<signatures>()> describe) {
  const std::lock_guard lock(description_mutex_);
  if (!description_) description_ = describe();
  return *description_;
}

CLESPAN_DECL compiled_program& program_cache::get(cl_context context, const std::string& key,
                                                  function_ref<program_text()> make_text) {
  compiled_program* program = nullptr;
  {
    const std::lock_guard lock(mutex_);
    program = &programs_[key];
  }
  const std::lock_guard lock(program->mutex_);
  if (program->handle_() == nullptr) {
    program->device_ = device_;
    program->text_ = make_text();
    program->handle_ = build(context, program->text_);
  }
  return *program;
}

CLESPAN_DECL cl::Program program_cache::build(cl_context context, const program_text& wanted) {
  // Included files could change unseen.
  if (has_include(wanted.source)) {
    return compile(context, wanted);
  }
  const cache_file file(text({driver_key(*info_), wanted.options, "\n", wanted.source}));
  const std::string binary = file.load();
  cl::Program program = load(context, binary, wanted.options);
  if (program() != nullptr) return program;
  const auto compile_and_store = [&] {
    program = compile(context, wanted);
    file.store([&] { return binary_of(program()); });
  };
  if (is_pocl(*info_)) {
    // It packs a binary from a folder of its own cache, and crashes if another process is building
    // the same program into that.
    file.exclusively([&] {
      if (binary.empty()) program = load(context, file.load(), wanted.options);
      if (program() == nullptr) compile_and_store();
    });
  } else {
    compile_and_store();
  }
  return program;
}

CLESPAN_DECL bool program_cache::has_include(const std::string& source) {
  for (const char* hash = std::strchr(source.c_str(), '#'); hash != nullptr;
       hash = std::strchr(hash + 1, '#')) {
    if (std::strncmp(hash + 1 + std::strspn(hash + 1, " \t"), "include", 7) == 0) return true;
  }
  return false;
}

// Null if there is no binary, or the driver rejects it.
CLESPAN_DECL cl::Program program_cache::load(cl_context context, const std::string& binary,
                                             const std::string& options) {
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

CLESPAN_DECL cl::Program program_cache::compile(cl_context context, const program_text& wanted) {
  cl::Program program = compile_program(context, device_, *info_, wanted);
  ++compiled_;
  return program;
}

// A borrowed context may have other devices, each with a slot in the driver's answer.
CLESPAN_DECL std::string program_cache::binary_of(cl_program program) const {
  const auto count =
      query<cl_uint>(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_NUM_DEVICES});
  const auto read = [&](cl_program_info key, void* values) {
    check(clGetProgramInfo(program, key, count * sizeof(void*), values, nullptr),
          "saving a program");
  };
  std::vector<void*> devices(count);
  dims sizes(count);
  read(CL_PROGRAM_DEVICES, static_cast<void*>(devices.data()));
  read(CL_PROGRAM_BINARY_SIZES, sizes.data());
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) total += sizes[i];
  std::string binaries(total, '\0');
  std::vector<void*> targets(count);
  std::string_view ours;
  for (std::size_t i = 0, start = 0; i < count; start += sizes[i++]) {
    targets[i] = &binaries[start];
    if (devices[i] == device_) ours = {&binaries[start], sizes[i]};
  }
  read(CL_PROGRAM_BINARIES, static_cast<void*>(targets.data()));
  return text({ours});
}

}  // namespace clespan::detail
