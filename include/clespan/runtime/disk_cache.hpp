#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>

namespace clespan::detail {

/// The value of an environment variable; empty if it is not set.
CLESPAN_HOST_CONTROL inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): clespan never sets one
  return value == nullptr ? "" : value;
}

CLESPAN_HOST_CONTROL inline std::filesystem::path cache_path_of(const std::string& name) {
  return name;
}

/// Where compiled programs are kept; empty if there is no such place.
CLESPAN_HOST_CONTROL inline std::string cache_directory() {
  if (const auto chosen = environment("CLESPAN_CACHE_DIR"); !chosen.empty()) return text({chosen});
  for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const auto root = environment(variable); !root.empty()) return text({root, "/clespan"});
  }
  const std::string home = text({environment("HOME")});
  std::error_code missing;
  if (!std::filesystem::is_directory(cache_path_of(home), missing)) return {};
  return text({home, "/.cache/clespan"});
}

/// One compiled program on disk. The file holds the whole key, the binary's checksum and the
/// binary, so that neither a hash collision nor a damaged file reaches the driver. A cache that
/// cannot be read or written is no cache, not an error.
class cache_file {
 public:
  explicit cache_file(std::string key) : key_(std::move(key)), directory_(cache_directory()) {}

  /// The binary; empty on a miss.
  [[nodiscard]] CLESPAN_HOST_CONTROL std::string load() const {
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

  /// Returns whether the binary was stored.
  CLESPAN_HOST_CONTROL bool store(function_ref<std::string()> binary) const {
    if (directory_.empty()) return false;
    std::error_code problem;
    std::filesystem::create_directories(cache_path_of(directory_), problem);
    if (problem) return false;
    try {
      write_file(path(), contents(binary()));
      return true;
    } catch (const error&) {
      return false;
    }
  }

 private:
  [[nodiscard]] CLESPAN_HOST_CONTROL std::filesystem::path path() const {
    return cache_path_of(text({directory_, "/", hash_text(key_), ".bin"}));
  }
  [[nodiscard]] CLESPAN_HOST_CONTROL std::string contents(std::string_view binary) const {
    return text({key_, hash_text(binary), "\n", binary});
  }

  std::string key_;
  std::string directory_;
};

}  // namespace clespan::detail
