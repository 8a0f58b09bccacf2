#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/size_limit.hpp>

namespace clespan::detail {

CLESPAN_DECL open_file& open_file::operator=(open_file&& other) noexcept {
  reset(other.release());
  return *this;
}

CLESPAN_DECL std::FILE* open_file::release() noexcept {
  std::FILE* const file = file_;
  file_ = nullptr;
  return file;
}

CLESPAN_DECL void open_file::reset(std::FILE* file) noexcept {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  file_ = file;
}

CLESPAN_DECL void fail_file(std::string_view verb, const std::filesystem::path& path, int code) {
  fail<io_error>(
      {"cannot ", verb, " '", path.string(), "': ", std::generic_category().message(code)});
}

CLESPAN_DECL std::FILE* open_path(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.string().c_str(), mode);
}

CLESPAN_DECL std::string read_file(const std::filesystem::path& path) {
  const open_file file(open_path(path, "rb"));
  if (!file) fail_file("read", path);
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(path, problem);
  if (problem) fail_file("read", path, problem.value());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) fail_file("read", path);
  return bytes;
}

/// Creates an empty file beside `path` under a name that nobody else holds.
CLESPAN_DECL std::filesystem::path claim_draft(const std::filesystem::path& path) {
  for (;;) {
    const auto tick = std::chrono::steady_clock::now().time_since_epoch().count();
    std::filesystem::path draft = path;
    draft.replace_filename(text({".clespan-", tick, ".part"}));
    if (open_file(open_path(draft, "wbx"))) return draft;
    if (errno != EEXIST) fail_file("write", path);
  }
}

/// The file that writing to `path` replaces: a link is followed. Throws io_error if it must stay.
CLESPAN_DECL std::filesystem::path file_to_replace(const std::filesystem::path& path) {
  std::error_code problem;
  const auto old = std::filesystem::status(path, problem);
  const bool exists = std::filesystem::exists(old);
  if (exists && !std::filesystem::is_regular_file(old)) {
    fail<io_error>({"cannot write '", path.string(), "': it is not a regular file"});
  }
  using perms = std::filesystem::perms;
  constexpr perms any_write = perms::owner_write | perms::group_write | perms::others_write;
  if (exists && (old.permissions() & any_write) == perms::none) {
    fail<io_error>({"cannot write '", path.string(), "': it is read-only"});
  }
  return exists ? std::filesystem::canonical(path, problem) : path;
}

CLESPAN_DECL draft_file::draft_file(const std::filesystem::path& path)
    : name_(path), target_(file_to_replace(path)), draft_(claim_draft(target_)) {}

CLESPAN_DECL draft_file::~draft_file() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

CLESPAN_DECL void draft_file::commit() {
  std::error_code problem;
  const auto old = std::filesystem::status(target_, problem);
  if (!problem) std::filesystem::permissions(draft_, old.permissions(), problem);
  std::filesystem::rename(draft_, target_, problem);
  if (problem) fail_file("write", name_, problem.value());
  draft_.clear();
}

CLESPAN_DECL void replace_file(const std::filesystem::path& path,
                               function_ref<void(const std::filesystem::path&)> write) {
  draft_file draft(path);
  write(draft.path());
  draft.commit();
}

CLESPAN_DECL void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const size_limit_as_error guard;
  draft_file draft(path);
  open_file file(open_path(draft.path(), "wb"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    fail_file("write", path);
  }
  draft.commit();
}

}  // namespace clespan::detail
