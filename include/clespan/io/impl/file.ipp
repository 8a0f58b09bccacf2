#pragma once

#include <cerrno>

#include <clespan/base/file.hpp>

namespace clespan {

inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  detail::write_file(path, bytes);
}

inline void require_writable(const std::filesystem::path& path) {
  if (path.empty()) detail::fail_file("write", path, ENOENT);
  const detail::draft_file trial(path);
  if (!detail::opens_for_writing(path, false) && errno != ENOENT) {
    detail::fail_file("write", path);
  }
}

}  // namespace clespan
