#pragma once

// The host's half of the CLIJ dialect: what a kernel's source says about its arrays, and the macros
// that bind those to kernels/preamble/clij.cl.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/array/allocate.hpp>
#include <clespan/launch/source_outline.hpp>

namespace clespan::detail {

/// What a kernel does with an array, as far as can be told.
enum class array_role : std::uint8_t { input, possible_output, output };

/// Starts the names of the parameters and kernels that the library adds to a user's source.
inline constexpr std::string_view hidden_prefix = "clespan_";

struct dialect_parameter {
  std::string_view name;
  bool is_array = false;
  bool is_read = false;
  array_role role = array_role::input;
};

/// The parameters of a kernel in the dialect; none for one in plain OpenCL C.
struct dialect_kernel {
  std::vector<dialect_parameter> parameters;
  /// IMAGE_n_TYPE cannot carry extents along if it also declares other names than the kernel's n.
  bool needs_literal_extents = false;
};

bool takes_dialect_arrays(const source_item& item);

/// `used` is the kernel and all that it uses.
dialect_kernel read_dialect_kernel(const source_item& function,
                                   const std::vector<const source_item*>& used);

/// An array as it is bound to a parameter.
struct dialect_array {
  std::string_view name;
  const array_ref* array = nullptr;
  bool is_written = false;
  bool float_positions = false;
};

/// A short text that differs wherever the macros of two arrays in one place would.
std::string variant_key(const dialect_array& given, bool literal);

/// `literal` compiles the extents in, where they cannot be arguments.
std::string macros_of(const dialect_array& given, bool literal);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/dialect.ipp>
#endif
