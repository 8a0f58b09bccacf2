#pragma once

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <clespan/base/error.hpp>

namespace clespan::detail {

[[noreturn]] inline void fail_file(std::string_view verb, const std::filesystem::path& path,
                                   int code = errno) {
  fail<io_error>(
      {"cannot ", verb, " '", path.string(), "': ", std::generic_category().message(code)});
}

}  // namespace clespan::detail
