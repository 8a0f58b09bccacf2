#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <clespan/base/environment.hpp>
#include <clespan/base/file.hpp>

namespace clespan::detail {

/// Where compiled programs are kept; empty if there is no such place.
std::string cache_directory();

/// One compiled program on disk. The file holds the whole key, the binary's checksum and the
/// binary, so that neither a hash collision nor a damaged file reaches the driver. A cache that
/// cannot be read or written is no cache, not an error.
class cache_file {
 public:
  explicit cache_file(std::string key) : key_(std::move(key)), directory_(cache_directory()) {}

  /// The binary; empty on a miss.
  [[nodiscard]] std::string load() const;

  /// Returns whether the binary was stored.
  bool store(function_ref<std::string()> binary) const;

  /// Calls `work` once no other process is doing so for this file.
  void exclusively(function_ref<void()> work) const;

 private:
  [[nodiscard]] bool make_directory() const;
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] std::string contents(std::string_view binary) const;

  std::string key_;
  std::string directory_;
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/runtime/impl/disk_cache.ipp>
#endif
