#pragma once

#include <cstdlib>
#include <string_view>

#include <clespan/base/environment.hpp>

namespace clespan::detail {

CLESPAN_DECL std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): clespan never sets one
  return value == nullptr ? "" : value;
}

}  // namespace clespan::detail
