#pragma once

#include <filesystem>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/byte_file.hpp>

namespace clespan::detail {

/// An open draft that can take the place of a file.
struct open_draft {
  explicit open_draft(const std::filesystem::path& path) : name(path), file(path, name.path()) {}

  void commit() {
    file.close();
    name.commit();
  }

  draft_file name;
  byte_file file;  // closed before the draft is removed
};

}  // namespace clespan::detail
