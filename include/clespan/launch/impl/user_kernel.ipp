#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/user_kernel.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string list_names(const tokens& names) {
  std::string list;
  for (const std::string_view name : names) append_text(list, {list.empty() ? "" : ", ", name});
  return list.empty() ? "none" : list;
}

CLESPAN_DECL tokens kernel_names_in(const user_source& source) {
  tokens names;
  for (const source_item& item : source.outline().items) {
    if (item.is_kernel() && !contains(names, item.name)) {
      names.push_back(item.name);
    }
  }
  return names;
}

[[noreturn]] CLESPAN_DECL void fail_no_kernel(const user_source& source, std::string_view name,
                                              const tokens& known) {
  fail<argument_error>(
      {"program ", source.name(), " has no kernel '", name, "'; it has: ", list_names(known)});
}

/// How many axes of the range the code tells apart; all three where that is unclear.
CLESPAN_DECL std::size_t axes_read_by(const std::vector<const source_item*>& used) {
  std::size_t axes = 0;
  for (const source_item* item : used) {
    const tokens& body = item->body;
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (!body[at].starts_with("get_") || !body[at].ends_with("_id")) continue;
      const std::string_view axis = at + 3 < body.size() && body[at + 3] == ")" ? body[at + 2] : "";
      if (axis != "0" && axis != "1") return 3;
      axes = (std::max)(axes, axis == "0" ? std::size_t{1} : std::size_t{2});
    }
  }
  return axes == 0 ? 3 : axes;
}

CLESPAN_DECL user_kernel::user_kernel(const user_source& source, std::string_view name)
    : source_(&source), name_(name) {
  const std::vector<const source_item*> used = items_used_by(source.outline(), name);
  const source_item* function = nullptr;
  for (const source_item* item : used) {
    if (function == nullptr && item->is_function && item->name == name && contains(item->body, "{"))
      function = item;
  }
  if (function != nullptr) {
    dialect_ = read_dialect_kernel(*function, used);
    if (!source.outline().has_include) axes_read_ = axes_read_by(used);
  } else if (!source.may_generate(name)) {
    fail_no_kernel(source, name, kernel_names_in(source));
  }
}

CLESPAN_DECL const kernel_variant& user_kernel::variant(device_state& owner,
                                                        const std::vector<dialect_array>& arrays) {
  std::string key = text({reinterpret_cast<std::uintptr_t>(&owner), ";"});
  for (const dialect_array& array : arrays) {
    key += variant_key(array, dialect_.needs_literal_extents);
  }
  std::unique_lock lock(mutex_);
  kernel_variant& known = variants_[key];
  if (known.code != nullptr) return known;
  lock.unlock();
  kernel_variant built = compile(owner, arrays);
  lock.lock();
  if (known.code == nullptr) known = std::move(built);
  return known;
}

CLESPAN_DECL std::string user_kernel::preamble(const device_info& device,
                                               const std::vector<dialect_array>& arrays) const {
  if (!is_dialect()) return {};
  std::string lines;
  const auto enable = [&](std::string_view extension, const dialect_array& array) {
    if (!device.has_extension(extension)) {
      fail<unsupported_error>(
          {name_, ": ", array.name, " needs ", extension, ", which ", device.name, " lacks"});
    }
    append_text(lines, {"#pragma OPENCL EXTENSION ", extension, " : enable\n"});
  };
  std::string_view real = "float";
  std::string macros;
  for (const dialect_array& given : arrays) {
    if (given.array->type == pixel_type::float64) {
      enable("cl_khr_fp64", given);
      real = "double";
    }
    if (given.is_written && given.array->is_image() && given.array->extents.size() == 3) {
      enable("cl_khr_3d_image_writes", given);
    }
    macros += macros_of(given, dialect_.needs_literal_extents);
  }
  return text({lines, "#define CLESPAN_REAL ", real, "\n", kernels::clij_cl.text(), macros});
}

CLESPAN_DECL bool user_kernel::matches_dialect(const std::vector<parameter>& compiled) const {
  if (compiled.size() != dialect_.parameters.size()) return false;
  for (std::size_t index = 0; index < compiled.size(); ++index) {
    const dialect_parameter& written = dialect_.parameters[index];
    if (written.is_array && compiled[index].name != written.name) return false;
  }
  return true;
}

CLESPAN_DECL kernel_variant user_kernel::compile(device_state& owner,
                                                 const std::vector<dialect_array>& arrays) const {
  const built_source source = source_->build(owner, preamble(owner.info, arrays), name_);
  compiled_program* const program = source.program;
  const signature* found = nullptr;
  tokens known;
  for (const signature& each : source.described->kernels) {
    if (each.kernel == name_) found = &each;
    known.push_back(each.kernel);
  }
  if (found == nullptr) {
    fail_no_kernel(*source_, name_, source_->uses_dialect() ? kernel_names_in(*source_) : known);
  }
  kernel_variant built;
  for (const parameter& each : found->parameters) {
    if (!is_dialect() || !each.name.starts_with(hidden_prefix)) built.parameters.push_back(each);
  }
  if (is_dialect() && !matches_dialect(built.parameters)) {
    fail<unsupported_error>({name_,
                             ": macros or conditionals change its list of parameters, "
                             "which a kernel in the CLIJ dialect must spell out"});
  }
  built.code = &program->kernel(name_);
  // The shared kernel's local memory would include that of its last launch.
  const cl::Kernel unused = create_kernel(program->handle(), name_);
  const auto property = [&]<class T>(T /*type*/, cl_kernel_work_group_info key) {
    return query<T>(clGetKernelWorkGroupInfo, unused(), owner.id, key);
  };
  built.group_limit = property(std::size_t{}, CL_KERNEL_WORK_GROUP_SIZE);
  built.required_group = property(triple{}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  built.own_local_bytes = property(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE);
  return built;
}

CLESPAN_DECL user_kernel& program_state::kernel(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return kernels_.try_emplace(std::string(name), source_, name).first->second;
}

}  // namespace clespan::detail
