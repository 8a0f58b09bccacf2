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

inline std::string macros_of(const dialect_array& given, bool literal) {
  const std::string_view n = given.name;
  const array_ref& array = *given.array;
  const pixel_facts& pixels = facts(array.type);
  const std::string_view type = pixels.opencl_name;
  const bool is_volume = array.extents.size() == 3;
  const std::string_view rank = is_volume ? "3D" : "2D";
  const std::string_view coordinate = given.float_positions ? "float" : "int";
  const std::string_view integer_suffix = pixels.is_signed ? "i" : "ui";
  const std::string_view suffix = pixels.is_real ? "f" : integer_suffix;

  std::string lines;
  const auto add = [&](text_pieces pieces) {
    append_text(lines, {"#define ", text(pieces), "\n"});
  };
  const std::string extents = literal ? ""
                                      : text({"int clespan_width_", n, ", int clespan_height_", n,
                                              ", int clespan_depth_", n, ", "});
  if (literal) {
    const auto [width, height, depth] = xyz_of(array.extents);
    add({"clespan_width_", n, " ", width});
    add({"clespan_height_", n, " ", height});
    add({"clespan_depth_", n, " ", depth});
  }
  add({"IMAGE_", n, "_PIXEL_TYPE ", type});
  add({"CONVERT_", n, "_PIXEL_TYPE(v) CLESPAN_TO_", pixels.is_real ? "REAL" : "INTEGER", "(", type,
       ", v)"});
  add({"POS_", n, "_TYPE ", coordinate, is_volume ? 4 : 2});
  add({"POS_", n, "_INSTANCE(x, y, z, w) CLESPAN_POSITION_", rank, "(", coordinate, ", x, y, z)"});
  if (array.is_image()) {
    add({"IMAGE_", n, "_TYPE ", extents, given.is_written ? "write_only" : "read_only",
         is_volume ? " image3d_t" : " image2d_t"});
    add({"READ_", n, "_IMAGE(a, s, p) convert_", type, "4(read_image", suffix, "(a, s, p))"});
    if (given.is_written) {
      const std::string_view integer_channel = pixels.is_signed ? "int" : "uint";
      append_text(lines, {"CLESPAN_IMAGE_WRITER(clespan_write_", n, ", ", type, ", ", rank, ", ",
                          suffix, ", ", pixels.is_real ? "float" : integer_channel, ")\n"});
    }
  } else {
    add({"IMAGE_", n, "_TYPE ", extents, "global ", type, "*"});
    add({"READ_", n, "_IMAGE(a, s, p) CLESPAN_READ_BUFFER(", type, ", ", rank, ", a, p)"});
    append_text(lines, {"CLESPAN_BUFFER_WRITER(clespan_write_", n, ", ", type, ", ", rank, ")\n"});
  }
  add({"WRITE_", n, "_IMAGE(a, p, v) clespan_write_", n, "(CLESPAN_EXTENTS(a), a, p, v)"});
  if (!pixels.is_real) {
    append_text(lines, {"#ifndef CLESPAN_HAS_", type, "\n#define CLESPAN_HAS_", type,
                        "\nCLESPAN_TRUNCATER(", type, ")\n#endif\n"});
  }
  return lines;
}

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/launch/impl/dialect.ipp>
#endif
