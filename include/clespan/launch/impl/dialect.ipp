#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/launch/dialect.hpp>

namespace clespan::detail {

/// The n of `IMAGE_n_TYPE`; empty for any other word.
CLESPAN_DECL std::string_view array_typed_by(std::string_view word) {
  if (word.size() < 12 || !word.starts_with("IMAGE_") || !word.ends_with("_TYPE") ||
      word.ends_with("_PIXEL_TYPE")) {
    return {};
  }
  return word.substr(6, word.size() - 11);
}

CLESPAN_DECL bool takes_dialect_arrays(const source_item& item) {
  for (const std::string_view word : item.parameters) {
    if (!array_typed_by(word).empty()) return true;
  }
  return false;
}

/// Learns from one function or macro what is done with the array.
CLESPAN_DECL void note_uses(const tokens& body, dialect_parameter& array) {
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at] != array.name) continue;
    const std::string_view callee = at >= 2 && body[at - 1] == "(" ? body[at - 2] : "";
    const bool is_accessor = callee.ends_with("_IMAGE");
    if ((is_accessor && callee.starts_with("WRITE_")) || callee.starts_with("write_image")) {
      array.role = array_role::output;
    } else if ((is_accessor && callee.starts_with("READ_")) || callee.starts_with("read_image")) {
      array.is_read = true;
    } else if (!callee.starts_with("GET_IMAGE_") && !callee.starts_with("get_image_")) {
      array.role = (std::max)(array.role, array_role::possible_output);
    }
  }
}

CLESPAN_DECL dialect_kernel read_dialect_kernel(const source_item& function,
                                                const std::vector<const source_item*>& used) {
  dialect_kernel kernel;
  if (!takes_dialect_arrays(function)) return kernel;
  std::size_t depth = 0;
  std::string_view last_word;
  std::string_view typed_as;
  for (const std::string_view token : function.parameters) {
    if (token == "(") ++depth;
    if (depth == 1 && (token == "," || token == ")")) {
      kernel.parameters.push_back({last_word, !typed_as.empty()});
      if (!typed_as.empty() && typed_as != last_word) kernel.needs_literal_extents = true;
      typed_as = {};
    } else if (!array_typed_by(token).empty()) {
      typed_as = array_typed_by(token);
    } else if (depth == 1 && is_identifier(token)) {
      last_word = token;
    }
    if (token == ")") --depth;
  }
  for (const source_item* item : used) {
    if (item->name != function.name && takes_dialect_arrays(*item)) {
      kernel.needs_literal_extents = true;
    }
    for (dialect_parameter& parameter : kernel.parameters) {
      if (parameter.is_array) note_uses(item->body, parameter);
    }
  }
  return kernel;
}

CLESPAN_DECL std::string variant_key(const dialect_array& given, bool literal) {
  const array_ref& array = *given.array;
  return text({name_of(array.type), " ", array.extents.size() == 3, array.is_image(),
               array.is_image() && given.is_written, given.float_positions,
               literal ? text({array.extents}) : "", ";"});
}

CLESPAN_DECL std::string macros_of(const dialect_array& given, bool literal) {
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
