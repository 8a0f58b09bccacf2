#pragma once

#include <cstdlib>
#include <string>

#include <clespan/base/environment.hpp>

#ifdef _WIN32
#include <cstddef>
#include <filesystem>
#endif

namespace clespan::detail {

CLESPAN_DECL std::string environment(const char* name) {
#ifdef _WIN32
  const std::filesystem::path wide_name(name);
  std::wstring value(32768, L'\0');  // the most that Windows allows
  std::size_t length = 0;
  if (_wgetenv_s(&length, value.data(), value.size(), wide_name.c_str()) != 0) return {};
  const std::u8string letters = std::filesystem::path(value.c_str()).u8string();
  return {letters.begin(), letters.end()};
#else
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): clespan never sets one
  return value == nullptr ? "" : value;
#endif
}

}  // namespace clespan::detail
