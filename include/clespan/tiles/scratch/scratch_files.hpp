#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/file.hpp>
#include <clespan/base/impl/byte_file.hpp>
#include <clespan/tiles/options.hpp>
#include <clespan/tiles/team.hpp>

namespace clespan::detail {

/// Temporary bytes for each member of a team, which only that member writes. Many are striped over
/// several files, since a file system lets only one thread at a time write to each. On one machine
/// the files lose their names at once, so that not even a process that is killed leaves them
/// behind.
class scratch_files {
 public:
  /// All members call this. Tells `options.on_scratch` first. Throws io_error.
  scratch_files(std::string_view name, const tile_options& options, const team& members,
                std::uint64_t most_bytes);

  /// The start of a free stretch of the own bytes.
  [[nodiscard]] std::uint64_t take(std::uint64_t bytes);
  void give_back(std::uint64_t start, std::uint64_t bytes);

  /// Throws io_error if the disk is full.
  void write(std::uint64_t start, const void* bytes, std::size_t count) const;
  void read(std::size_t rank, std::uint64_t start, void* bytes, std::size_t count) const;

  /// Lets other machines see what was written, and this one what they wrote.
  void share();

 private:
  using stripes = std::deque<byte_file>;

  [[nodiscard]] const stripes& files_of(std::size_t rank) const;

  void open_own();

  /// Calls `move` with each file's share of some bytes: where it lies there, and among the bytes.
  static void for_each_stripe(
      const stripes& files, std::uint64_t start, std::size_t count,
      function_ref<void(const byte_file&, std::uint64_t, std::size_t done, std::size_t count)>
          move);

  std::string name_;
  std::filesystem::path folder_;
  std::size_t rank_;
  bool is_on_one_machine_;
  std::deque<draft_file> drafts_;
  std::vector<std::string> paths_;  // by rank; each path ends with a zero

  mutable std::mutex mutex_;
  mutable std::vector<stripes> files_;
  std::map<std::uint64_t, std::uint64_t> free_{{0, UINT64_MAX}};  // from each start to its end
};

}  // namespace clespan::detail

#if CLESPAN_WITH_BODIES
#include <clespan/tiles/scratch/impl/scratch_files.ipp>
#endif
