#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <mutex>
#include <string_view>
#include <system_error>

#include <clespan/base/file.hpp>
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
    const std::size_t count = most_bytes < (std::uint64_t{64} << 20U)
                                  ? 1
                                  : (std::max)(12 / members.ranks_on_machine, std::size_t{1});
    while (drafts_.size() < count) {
      const fs::path& path = drafts_.emplace_back(folder_ / "clespan-scratch").path();
      fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, problem);
      own += path.string() + '\0';
    }
    open_own();
  });
  paths_ = members.gather(own, true);
  if (!is_on_one_machine_) return;
  members.together([&] {
    for (std::size_t rank = 0; rank < members.size; ++rank) static_cast<void>(files_of(rank));
  });
  for (const draft_file& draft : drafts_) fs::remove(draft.path(), problem);
}

CLESPAN_DECL void scratch_files::open_own() {
  for (const draft_file& draft : drafts_) files_[rank_].emplace_back(draft.path(), draft.path());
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
  const auto later = free_.lower_bound(start);
  if (later != free_.begin() && std::prev(later)->second == start) start = std::prev(later)->first;
  free_[start] = end;
}

CLESPAN_DECL void scratch_files::for_each_stripe(
    const stripes& files, std::uint64_t start, std::size_t count,
    function_ref<void(const byte_file&, std::uint64_t, std::size_t, std::size_t)> move) {
  constexpr std::size_t width = std::size_t{2} << 20U;
  for (std::size_t done = 0; done < count;) {
    const std::uint64_t stripe = (start + done) / width;
    const std::size_t within = (start + done) % width;
    const std::size_t own = (std::min)(count - done, width - within);
    move(files[stripe % files.size()], (stripe / files.size() * width) + within, done, own);
    done += own;
  }
}

CLESPAN_DECL void scratch_files::write(std::uint64_t start, const void* bytes,
                                       std::size_t count) const {
  const size_limit_as_error guard;
  const auto move = [&](const byte_file& file, std::uint64_t at, std::size_t done,
                        std::size_t own) {
    if (file.try_write(at, static_cast<const std::byte*>(bytes) + done, own)) return;
    const std::string cause = std::generic_category().message(errno);
    fail<io_error>({name_, ": cannot write to the scratch folder '", folder_.string(), "': ", cause,
                    "; make room there, or choose another"});
  };
  for_each_stripe(files_[rank_], start, count, move);
}

CLESPAN_DECL void scratch_files::read(std::size_t rank, std::uint64_t start, void* bytes,
                                      std::size_t count) const {
  for_each_stripe(files_of(rank), start, count,
                  [&](const byte_file& file, std::uint64_t at, std::size_t done, std::size_t own) {
                    file.read(at, static_cast<std::byte*>(bytes) + done, own);
                  });
}

CLESPAN_DECL const scratch_files::stripes& scratch_files::files_of(std::size_t rank) const {
  const std::lock_guard lock(mutex_);
  if (!files_[rank].empty()) return files_[rank];
  try {
    for (std::string_view rest = paths_[rank]; !rest.empty();
         rest.remove_prefix(rest.find('\0') + 1))
      files_[rank].emplace_back(rest.substr(0, rest.find('\0')));
  } catch (const io_error& failure) {
    files_[rank].clear();
    fail<io_error>({name_, ": all ranks must see one scratch folder, but ", failure.what()});
  }
  return files_[rank];
}

// A network file system sends changes when a file is closed, and looks for them when it is opened.
CLESPAN_DECL void scratch_files::share() {
  if (is_on_one_machine_) return;
  for (byte_file& file : files_[rank_]) file.close();
  for (stripes& files : files_) files.clear();
  open_own();
}

}  // namespace clespan::detail
