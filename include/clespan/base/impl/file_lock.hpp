#pragma once

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include <filesystem>
#include <utility>

namespace clespan::detail {

/// Waits until no other process holds a lock at `path`, and holds one while it exists. Where there
/// can be none, as in a read-only folder or on Windows, it does nothing. The file goes with its
/// first holder, so those that have waited must look whether their work is still to be done.
class file_lock {
 public:
  explicit file_lock(std::filesystem::path path) : path_(std::move(path)) {
#ifndef _WIN32
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    is_held_ = descriptor_ >= 0 && ::lockf(descriptor_, F_LOCK, 0) == 0;
#endif
  }
  file_lock(const file_lock&) = delete;
  file_lock(file_lock&&) = delete;
  file_lock& operator=(const file_lock&) = delete;
  file_lock& operator=(file_lock&&) = delete;
  ~file_lock() {
#ifndef _WIN32
    if (is_held_) ::unlink(path_.c_str());
    if (descriptor_ >= 0) ::close(descriptor_);
#endif
  }

 private:
  std::filesystem::path path_;
#ifndef _WIN32
  int descriptor_ = -1;
  bool is_held_ = false;
#endif
};

}  // namespace clespan::detail
