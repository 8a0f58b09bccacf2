#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <clespan/base/file_error.hpp>
#include <clespan/base/function_ref.hpp>

namespace clespan::detail {

/// Whether a file can be opened for writing, and with `is_new` was made by that. If not, errno says
/// why.
bool opens_for_writing(const std::filesystem::path& path, bool is_new);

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
