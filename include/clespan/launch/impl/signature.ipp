#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <clespan/launch/signature.hpp>

namespace clespan::detail {

/// Removes and returns what precedes the first `separator`, which goes too.
CLESPAN_DECL std::string_view take_field(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix((std::min)(field.size() + 1, rest.size()));
  return field;
}

CLESPAN_DECL cl::Kernel create_kernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(clCreateKernel(program, name.c_str(), &status));
  check(status, text({"creating kernel ", name}));
  return kernel;
}

/// One letter for the kind of parameter; a capital if the kernel may write through it.
CLESPAN_DECL std::string_view parameter_code(cl_kernel kernel, cl_uint index) {
  const auto word = [&](cl_kernel_arg_info key) {
    return query<cl_uint>(clGetKernelArgInfo, kernel, index, key);
  };
  const cl_uint image_access = word(CL_KERNEL_ARG_ACCESS_QUALIFIER);
  if (image_access != CL_KERNEL_ARG_ACCESS_NONE) {
    return image_access == CL_KERNEL_ARG_ACCESS_READ_ONLY ? "i" : "I";
  }
  const cl_uint space = word(CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) return "v";
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return "L";
  const auto qualifiers = query<cl_kernel_arg_type_qualifier>(
      clGetKernelArgInfo, kernel, index, cl_kernel_arg_info{CL_KERNEL_ARG_TYPE_QUALIFIER});
  const bool is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
  return is_const || space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "p" : "P";
}

/// A line for each kernel: its name, then each parameter's code, type and name, between tabs.
CLESPAN_DECL std::string list_parameters(cl_program program) {
  const std::string names =
      query_text(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_KERNEL_NAMES});
  std::string listing = "\n";  // so that a program without kernels is no cache miss
  for (std::string_view rest = names; !rest.empty();) {
    const std::string name(take_field(rest, ';'));
    const cl::Kernel kernel = create_kernel(program, name);
    listing += name;
    const auto count =
        query<cl_uint>(clGetKernelInfo, kernel(), cl_kernel_info{CL_KERNEL_NUM_ARGS});
    for (cl_uint index = 0; index < count; ++index) {
      const auto words = [&](cl_kernel_arg_info key) {
        return query_text(clGetKernelArgInfo, kernel(), index, key);
      };
      append_text(listing, {"\t", parameter_code(kernel(), index), "\t",
                            words(CL_KERNEL_ARG_TYPE_NAME), "\t", words(CL_KERNEL_ARG_NAME)});
    }
    listing += '\n';
  }
  return listing;
}

/// Reads a name such as "uchar", "unsigned int" or "float4".
CLESPAN_DECL void recognise_type(std::string_view name, parameter& into) {
  std::string spelling(name);
  if (spelling.starts_with("signed ")) spelling.erase(0, 7);
  if (spelling.starts_with("unsigned ")) spelling.erase(1, 8);
  const std::size_t digits = (std::min)(spelling.find_first_of("123468"), spelling.size());
  for (const std::size_t components : {1U, 2U, 3U, 4U, 8U, 16U}) {
    if (spelling.substr(digits) != (components == 1 ? "" : text({components}))) continue;
    for (std::size_t type = 0; type < all_pixel_facts.size(); ++type) {
      if (all_pixel_facts[type].opencl_name != spelling.substr(0, digits)) continue;
      into.element = static_cast<pixel_type>(type);
      into.components = components;
    }
  }
}

CLESPAN_DECL parameter take_parameter(std::string_view& line) {
  const std::string_view code = take_field(line, '\t');
  const std::string_view type = take_field(line, '\t');
  parameter found;
  found.name = take_field(line, '\t');
  found.type_name = type.substr(0, type.find_last_not_of("* ") + 1);
  found.is_read_only = code == "p" || code == "i";
  if (code == "p" || code == "P") found.kind = parameter_kind::pointer;
  if (code == "i" || code == "I") found.kind = parameter_kind::image;
  if (code == "L") found.kind = parameter_kind::local_pointer;
  return found;
}

CLESPAN_DECL std::vector<signature> parse_parameters(std::string_view listing) {
  std::vector<signature> kernels;
  std::map<std::string, std::string, std::less<>> typedefs;

  while (!listing.empty()) {
    std::string_view line = take_field(listing, '\n');
    const std::string_view name = take_field(line, '\t');
    if (name.starts_with(typedef_probe)) {
      typedefs[std::string(name.substr(name.find('_', typedef_probe.size()) + 1))] =
          take_parameter(line).type_name;

    } else if (!name.empty()) {
      std::vector<parameter> parameters;
      while (!line.empty()) parameters.push_back(take_parameter(line));
      if (!parameters.empty() && parameters[0].name == placeholder_parameter) parameters.clear();
      const auto later = std::find_if(kernels.begin(), kernels.end(),
                                      [&](const signature& other) { return name < other.kernel; });
      kernels.insert(later, {std::string(name), std::move(parameters)});
    }
  }
  for (signature& kernel : kernels) {
    for (parameter& each : kernel.parameters) {
      for (std::size_t step = 0; step < typedefs.size(); ++step) {
        const auto meaning = typedefs.find(each.type_name);
        if (meaning != typedefs.end()) each.type_name = meaning->second;
      }
      recognise_type(each.type_name, each);
    }
  }
  return kernels;
}

/// As list_parameters(), for a program that may have been loaded as a binary or from a shorter
/// text.
CLESPAN_DECL std::string ask_driver(device_state& owner, cl_program program,
                                    const program_text& whole) {
  std::size_t source_bytes = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &source_bytes), whole.name);
  if (source_bytes >= whole.source.size()) return list_parameters(program);
  const char* source = whole.source.c_str();
  cl_int status = CL_SUCCESS;
  const cl::Program again(
      clCreateProgramWithSource(owner.context()(), 1, &source, nullptr, &status));
  check(status, whole.name);
  check(clBuildProgram(again(), 1, &owner.id, whole.options.c_str(), nullptr, nullptr), whole.name);
  return list_parameters(again());
}

CLESPAN_DECL std::string find_parameters(device_state& owner, cl_program program,
                                         const program_text& whole) {
  const device_info& info = owner.info;
  const cache_file file(text({"parameters\n", info.platform, "\n", info.name, "\n", info.version,
                              "\n", info.driver_version, "\n", whole.options, "\n", whole.source}));
  std::string listing = file.load();
  if (listing.empty()) {
    listing = ask_driver(owner, program, whole);
    file.store([&] { return listing; });
  }
  return listing;
}

CLESPAN_DECL const signatures& signatures_of(device_state& owner, compiled_program& program,
                                             const program_text& whole, bool has_include) {
  return program.description([&] {
    return std::make_shared<signatures>(signatures{
        parse_parameters(has_include ? ask_driver(owner, program.handle(), whole)
                                     : find_parameters(owner, program.handle(), whole))});
  });
}

}  // namespace clespan::detail
