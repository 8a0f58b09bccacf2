#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>
#include <system_error>

#include <clespan/base/impl/size_limit.hpp>
#include <clespan/tiles/scratch/scratch_files.hpp>

namespace clespan::detail {

CLESPAN_DECL scratch_files::scratch_files(std::string_view name, const tile_options& options,
                                          const team& members, std::uint64_t most_bytes)
    : name_(name),
      rank_(members.rank),
      is_on_one_machine_(members.ranks_on_machine == members.size),
      files_(members.size) {
  namespace fs = std::filesystem;
  std::error_code problem;
  std::string own;
  members.together([&] {
    folder_ = options.scratch_folder.empty() ? fs::temp_directory_path(problem)
                                             : fs::absolute(options.scratch_folder, problem);
    const std::uintmax_t available = problem ? 0 : fs::space(folder_, problem).available;
    if (problem) {
      fail<io_error>({name, ": cannot use '", folder_.empty() ? "TMPDIR" : folder_.string(),
                      "' as the scratch folder: ", problem.message()});
    }
    if (options.on_scratch) options.on_scratch({name_, folder_, most_bytes, available});
    const fs::path& path = draft_.emplace(folder_ / "clespan-scratch").path();
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, problem);
    files_[rank_] = std::make_unique<byte_file>(path, path);
    own = path.string();
  });
  paths_ = members.gather(own, true);
  if (!is_on_one_machine_) return;
  members.together([&] {
    for (std::size_t rank = 0; rank < members.size; ++rank) static_cast<void>(file_of(rank));
  });
  fs::remove(own, problem);
}

CLESPAN_DECL std::uint64_t scratch_files::take(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(free_.begin(), free_.end(), [&](const auto& stretch) {
    return stretch.second - stretch.first >= bytes;
  });
  const auto [start, end] = *found;
  free_.erase(found);
  if (start + bytes < end) free_[start + bytes] = end;
  return start;
}

CLESPAN_DECL void scratch_files::give_back(std::uint64_t start, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  std::uint64_t end = start + bytes;
  if (const auto next = free_.extract(end)) end = next.mapped();
  auto last = free_.lower_bound(start);
  if (last != free_.begin() && (--last)->second == start) start = last->first;
  free_[start] = end;
}

CLESPAN_DECL void scratch_files::write(std::uint64_t start, const void* bytes,
                                       std::size_t count) const {
  const size_limit_as_error guard;
  if (files_[rank_]->try_write(start, bytes, count)) return;
  const std::string cause = std::generic_category().message(errno);
  fail<io_error>({name_, ": cannot write to the scratch folder '", folder_.string(), "': ", cause,
                  "; make room there, or choose another"});
}

CLESPAN_DECL const byte_file& scratch_files::file_of(std::size_t rank) const {
  const std::lock_guard lock(mutex_);
  if (files_[rank]) return *files_[rank];
  try {
    files_[rank] = std::make_unique<byte_file>(paths_[rank]);
  } catch (const io_error& failure) {
    fail<io_error>({name_, ": all ranks must see one scratch folder, but ", failure.what()});
  }
  return *files_[rank];
}

// A network file system sends changes when a file is closed, and looks for them when it is opened.
CLESPAN_DECL void scratch_files::share() {
  if (is_on_one_machine_) return;
  files_[rank_]->close();
  for (auto& file : files_) file.reset();
  files_[rank_] = std::make_unique<byte_file>(paths_[rank_], paths_[rank_]);
}

}  // namespace clespan::detail
