#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <clespan/launch/library_check.hpp>
#include <clespan/launch/signature.hpp>

namespace clespan::detail {

/// What the parameter needs, if the argument is not that.
CLESPAN_DECL std::string mismatch_of(const parameter& wanted, const argument& given) {
  if (wanted.kind == parameter_kind::local_pointer) return given.is_local() ? "" : "local memory";
  if (wanted.kind != parameter_kind::value) {
    if (wanted.is_read_only) return given.is_memory() ? "" : "an array";
    return given.is_memory() && given.is_written() ? "" : "writes() of an array";
  }
  bool suits = !given.is_memory() && !given.is_local();
  if (wanted.element) {
    const pixel_facts& element = facts(*wanted.element);
    suits = suits &&
            given.size() == element.bytes * (wanted.components == 3 ? 4 : wanted.components) &&
            given.is_real().value_or(element.is_real) == element.is_real;
  }
  return suits ? "" : text({"a value of type ", wanted.type_name});
}

CLESPAN_DECL void check_library_arguments(device_state& owner, compiled_program& program,
                                          std::string_view kernel,
                                          std::span<const argument> arguments) {
  for (const signature& each : signatures_of(owner, program, program.built_from(), false).kernels) {
    if (each.kernel != kernel) continue;
    if (each.parameters.size() != arguments.size()) {
      fail<error>({"kernel ", kernel, " takes ", each.parameters.size(),
                   " arguments, but was given ", arguments.size()});
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const std::string needed = mismatch_of(each.parameters[index], arguments[index]);
      if (!needed.empty())
        fail<error>({"kernel ", kernel, ": argument ", index + 1, " (", each.parameters[index].name,
                     ") must be ", needed});
    }
  }
}

}  // namespace clespan::detail
