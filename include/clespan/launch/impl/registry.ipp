#pragma once

#include <string>
#include <string_view>

#include <clespan/launch/registry.hpp>

namespace clespan {

CLESPAN_DECL std::string kernel_source::text() const {
  std::string whole;
  for (const std::string_view piece : pieces) detail::append_text(whole, {piece});
  return whole;
}

}  // namespace clespan
