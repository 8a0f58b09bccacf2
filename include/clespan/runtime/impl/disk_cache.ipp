#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/file_lock.hpp>
#include <clespan/runtime/disk_cache.hpp>

namespace clespan::detail {

CLESPAN_DECL std::filesystem::path cache_path_of(const std::string& name) {
  return std::u8string(name.begin(), name.end());
}

CLESPAN_DECL std::string cache_directory() {
  if (std::string chosen = environment("CLESPAN_CACHE_DIR"); !chosen.empty()) return chosen;
  for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const auto root = environment(variable); !root.empty()) return text({root, "/clespan"});
  }
  const std::string home = environment("HOME");
  std::error_code missing;
  if (!std::filesystem::is_directory(cache_path_of(home), missing)) return {};
  return text({home, "/.cache/clespan"});
}

CLESPAN_DECL std::string cache_file::load() const {
  if (directory_.empty()) return {};
  try {
    const std::string stored = read_file(path());
    const std::size_t line_end = stored.find('\n', key_.size());
    if (line_end == std::string::npos) return {};
    const std::string_view binary(&stored[line_end + 1], stored.size() - line_end - 1);
    return text({stored == contents(binary) ? binary : ""});
  } catch (const io_error&) {
    return {};
  }
}

CLESPAN_DECL bool cache_file::make_directory() const {
  if (directory_.empty()) return false;
  std::error_code problem;
  std::filesystem::create_directories(cache_path_of(directory_), problem);
  return !problem;
}

CLESPAN_DECL void cache_file::exclusively(function_ref<void()> work) const {
  std::optional<file_lock> lock;
  if (make_directory()) lock.emplace(path().replace_extension(".lock"));
  work();
}

CLESPAN_DECL bool cache_file::store(function_ref<std::string()> binary) const {
  if (!make_directory()) return false;
  try {
    write_file(path(), contents(binary()));
    return true;
  } catch (const error&) {
    return false;
  }
}

CLESPAN_DECL std::filesystem::path cache_file::path() const {
  return cache_path_of(text({directory_, "/", hash_text(key_), ".bin"}));
}

CLESPAN_DECL std::string cache_file::contents(std::string_view binary) const {
  return text({key_, hash_text(binary), "\n", binary});
}

}  // namespace clespan::detail
