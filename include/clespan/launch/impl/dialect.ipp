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

}  // namespace clespan::detail
