#pragma once

// The parameters of compiled kernels, as the driver reports them. It need not do so for a program
// that was loaded as a binary, so its answer is kept in the disk cache too.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/launch/dialect.hpp>
#include <clespan/runtime/device_state.hpp>

namespace clespan::detail {

enum class parameter_kind : std::uint8_t { value, pointer, local_pointer, image };

struct parameter {
  std::string name;
  std::string type_name;  // of the value, or of what is pointed to
  parameter_kind kind = parameter_kind::value;
  bool is_read_only = false;
  std::optional<pixel_type> element;  // none for void, structs and the like
  std::size_t components = 1;
};

struct signature {
  std::string kernel;
  std::vector<parameter> parameters;
};

/// The kernels of a program, in order of name.
struct signatures {
  std::vector<signature> kernels;
};

/// Starts the name of a kernel whose one parameter shows what a typedef stands for.
inline constexpr std::string_view typedef_probe = "clespan_typedef_";
/// Names the parameter that a kernel with none is given while it is described.
inline constexpr std::string_view placeholder_parameter = "clespan_no_parameter";

cl::Kernel create_kernel(cl_program program, const std::string& name);

/// The kernels of the program that was built from `whole`. Like it, they last as the process does.
/// A source with #include says too little to be a key on disk.
const signatures& signatures_of(device_state& owner, compiled_program& program,
                                const program_text& whole, bool has_include);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/signature.ipp>
#endif
