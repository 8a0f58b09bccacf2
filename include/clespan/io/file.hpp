#pragma once

/// \file
/// Writing a program's own results as safely as the library writes TIFF and CSV files.

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>

namespace clespan {

/// Replaces the file with `bytes`. Throws io_error; an old file then stays as it was.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  detail::write_file(path, bytes);
}

/// Throws io_error if the file could not be written now, and changes nothing. Call it before long
/// work, so that a slip in a name costs no time.
CLESPAN_HOST_CONTROL inline void require_writable(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (!fs::status_known(status)) detail::fail_file("write", path, problem.value());
  const bool exists = fs::exists(status);
  if (exists && !fs::is_regular_file(status)) {
    detail::fail<io_error>({"cannot write '", path.string(), "': it is not a regular file"});
  }
  if (exists && !detail::open_file(std::fopen(path.string().c_str(), "r+b"))) {
    detail::fail_file("write", path);
  }
  // Files are written beside their place and then renamed, so the folder must take a new one.
  fs::remove(detail::claim_draft(exists ? fs::canonical(path, problem) : path), problem);
}

}  // namespace clespan
