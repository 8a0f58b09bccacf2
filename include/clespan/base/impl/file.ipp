#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/base/impl/size_limit.hpp>

namespace clespan::detail {

CLESPAN_DECL bool opens_for_writing(const std::filesystem::path& path, bool is_new) {
  return byte_file::can_open(path, is_new ? O_RDWR | O_CREAT | O_EXCL : O_RDWR);
}

CLESPAN_DECL std::string read_file(const std::filesystem::path& path) {
  return byte_file(path).head(UINT64_MAX);
}

/// Creates an empty file beside `path` under a name that nobody else holds.
CLESPAN_DECL std::filesystem::path claim_draft(const std::filesystem::path& path) {
  for (;;) {
    const auto tick = std::chrono::steady_clock::now().time_since_epoch().count();
    std::filesystem::path draft = path;
    draft.replace_filename(text({".clespan-", tick, ".part"}));
    if (opens_for_writing(draft, true)) return draft;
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
  byte_file file(path, draft.path());
  file.write(0, bytes);
  file.close();
  draft.commit();
}

}  // namespace clespan::detail
