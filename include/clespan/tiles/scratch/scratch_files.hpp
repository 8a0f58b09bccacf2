#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/impl/byte_file.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan::detail {

/// A temporary file for each member of a team, which only that member writes. On one machine they
/// lose their names at once, so that not even a process that is killed leaves them behind.
class scratch_files {
 public:
  /// All members call this. Tells `options.on_scratch` first. Throws io_error.
  scratch_files(std::string_view name, const tile_options& options, const team& members,
                std::uint64_t most_bytes);

  /// The start of a free stretch of the own file.
  [[nodiscard]] std::uint64_t take(std::uint64_t bytes);
  void give_back(std::uint64_t start, std::uint64_t bytes);

  /// Throws io_error if the disk is full.
  void write(std::uint64_t start, const void* bytes, std::size_t count) const;
  [[nodiscard]] const byte_file& file_of(std::size_t rank) const;

  /// Lets other machines see what was written, and this one what they wrote.
  void share();

 private:
  std::string name_;
  std::filesystem::path folder_;
  std::size_t rank_;
  bool is_on_one_machine_;
  std::optional<draft_file> draft_;
  std::vector<std::string> paths_;  // by rank

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<byte_file>> files_;
  std::map<std::uint64_t, std::uint64_t> free_{{0, UINT64_MAX}};  // from each start to its end
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/scratch/impl/scratch_files.ipp>
#endif
