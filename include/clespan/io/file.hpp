#pragma once

/// \file
/// Writing a program's own results as safely as the library writes TIFF and CSV files.

#include <cerrno>
#include <filesystem>
#include <string_view>

#include <clespan/base/file.hpp>

namespace clespan {

/// Replaces the file with `bytes`. Throws io_error; an old file then stays as it was.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  detail::write_file(path, bytes);
}

/// Throws io_error if the file could not be written now, and changes nothing. Call it before long
/// work, so that a slip in a name costs no time.
inline void require_writable(const std::filesystem::path& path) {
  if (path.empty()) detail::fail_file("write", path, ENOENT);
  const detail::draft_file trial(path);
  if (!detail::open_file(detail::open_path(path, "r+b")) && errno != ENOENT) {
    detail::fail_file("write", path);
  }
}

}  // namespace clespan
