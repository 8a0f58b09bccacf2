#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include <clespan/base/error.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

/// Owns a C stream, which may be null.
class open_file {
 public:
  explicit open_file(std::FILE* file = nullptr) noexcept : file_(file) {}
  open_file(const open_file&) = delete;
  open_file& operator=(const open_file&) = delete;
  open_file(open_file&& other) noexcept : file_(other.release()) {}
  open_file& operator=(open_file&& other) noexcept;
  ~open_file() { reset(); }

  explicit operator bool() const noexcept { return file_ != nullptr; }
  [[nodiscard]] std::FILE* get() const noexcept { return file_; }
  [[nodiscard]] std::FILE* release() noexcept;
  void reset(std::FILE* file = nullptr) noexcept;

 private:
  std::FILE* file_;
};

[[noreturn]] void fail_file(std::string_view verb, const std::filesystem::path& path,
                            int code = errno);

std::FILE* open_path(const std::filesystem::path& path, const char* mode);

/// The whole of a file. Throws io_error.
std::string read_file(const std::filesystem::path& path);

/// A new file that can take the place of another, with its permissions. It is removed otherwise.
class draft_file {
 public:
  explicit draft_file(const std::filesystem::path& path);

  draft_file(const draft_file&) = delete;
  draft_file(draft_file&&) = delete;
  draft_file& operator=(const draft_file&) = delete;
  draft_file& operator=(draft_file&&) = delete;
  ~draft_file();

  [[nodiscard]] const std::filesystem::path& path() const noexcept { return draft_; }

  void commit();

 private:
  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

/// Lets `write` fill a draft, which then takes the place of `path`. If anything fails, the old file
/// stays whole.
void replace_file(const std::filesystem::path& path,
                  function_ref<void(const std::filesystem::path&)> write);

/// Replaces `path` with `bytes`, or throws io_error and leaves it as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/file.ipp>
#endif
