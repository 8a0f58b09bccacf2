#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <system_error>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/base/impl/size_limit.hpp>

namespace clespan::detail {

/// A temporary file that is made when it is first written. Once anything fails, it takes no more.
class scratch_file {
 public:
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool has_failed() const { return failed_; }

  bool append(const void* bytes, std::size_t count) {
    if (!failed_ && !file_) open();
    const size_limit_as_error guard;
    failed_ = failed_ || !file_ || !file_->try_write(size_, bytes, count);
    if (!failed_) size_ += count;
    return !failed_;
  }

  /// Of bytes that were appended.
  void read(std::uint64_t offset, void* bytes, std::size_t count) const {
    if (file_) file_->read(offset, bytes, count);
  }

 private:
  void open() {
    std::error_code problem;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(problem);
    if (problem) return;
    try {
      const std::filesystem::path& path = draft_.emplace(folder / "clespan-scratch").path();
      file_.emplace(path, path);
      // Where an open file can lose its name, not even a process that is killed leaves it behind.
      std::filesystem::remove(path, problem);
    } catch (const io_error&) {
      failed_ = true;
    }
  }

  std::optional<draft_file> draft_;
  std::optional<byte_file> file_;
  std::uint64_t size_ = 0;
  bool failed_ = false;
};

}  // namespace clespan::detail
