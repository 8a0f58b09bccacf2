#pragma once

// Putting a new store, or new labels, in the place of the old.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <clespan/io/zarr/impl/layout.hpp>
#include <clespan/io/zarr/impl/paths.hpp>

namespace clespan::detail {

/// Where a plan's store goes. Only a store, or an empty folder, is ever replaced.
struct zarr_target {
  explicit zarr_target(const image_plan& plan) : path(plan.path.lexically_normal()) {
    if (!path.has_filename()) path = path.parent_path();
    name = path.filename().string();
    std::error_code problem;
    const auto old = std::filesystem::status(path, problem);
    if (std::filesystem::exists(old)) {
      if (!std::filesystem::is_directory(old) ||
          !(is_zarr_folder(path) || std::filesystem::is_empty(path, problem))) {
        plan.refuse({"it exists, and is not a Zarr store"});
      }
      if ((old.permissions() & std::filesystem::perms::owner_write) ==
          std::filesystem::perms::none) {
        plan.refuse({"it is read-only"});
      }
    }
    if (names_zarr_labels(path)) {
      const zarr_node& below = image.emplace(path.parent_path().parent_path() / ".");
      if (!below.ome("multiscales").is_array() || below.ome("multiscales").empty()) {
        plan.refuse({"labels go into an OME-Zarr image, and '",
                     path.parent_path().parent_path().string(), "' is none"});
      }
    }
    if (!image && std::filesystem::exists(old)) path = std::filesystem::canonical(path, problem);
  }

  std::filesystem::path path;
  std::string name;
  std::optional<zarr_node> image;  // if these are its labels
};

inline bool holds_labels(const std::filesystem::path& folder) {
  try {
    return !zarr_node(folder).ome("image-label").is_null();
  } catch (const io_error&) {
    return false;  // damaged, or being replaced by a writer that will list it
  }
}

/// Adds all labels in `folder` to its list. Writers of other labels may overwrite the list at any
/// time, and not every file system has locks, so each looks again after it has written.
inline void list_labels(const std::filesystem::path& folder, int version) {
  while (true) {
    const zarr_node list(folder);
    zarr_json names = list.ome("labels").is_array() ? list.ome("labels") : zarr_json::array();
    const std::size_t listed = names.size();
    std::error_code problem;
    for (const auto& entry : std::filesystem::directory_iterator(folder, problem)) {
      // As it will read back, or a name that is no UTF-8 would be missing for ever.
      const auto name = zarr_json::parse(json_text(entry.path().filename().string()));
      if (std::find(names.begin(), names.end(), name) == names.end() && holds_labels(entry)) {
        names.push_back(name);
      }
    }
    if (problem) fail_file("read", folder, problem.value());
    if (names.size() == listed) return;
    write_zarr_group(list, version, {{"labels", names}});
  }
}

/// A hidden folder, which is removed with all that it holds.
class draft_folder {
 public:
  explicit draft_folder(const image_plan& plan, const zarr_target& target) : plan_(&plan) {
    const std::filesystem::path beside =
        target.image ? target.image->folder : target.path.parent_path();
    std::error_code problem;
    do {
      path_ = beside / text({".clespan-",
                             std::chrono::steady_clock::now().time_since_epoch().count(), ".part"});
    } while (!std::filesystem::create_directory(path_, problem) && !problem);
    check(problem);
  }

  draft_folder(const draft_folder&) = delete;
  draft_folder(draft_folder&&) = delete;
  draft_folder& operator=(const draft_folder&) = delete;
  draft_folder& operator=(draft_folder&&) = delete;
  ~draft_folder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Moves `store`, which lies in this folder, to the target, and what was there into this folder.
  void commit(const std::filesystem::path& store, const zarr_target& target) {
    std::error_code problem;
    if (target.image) {
      std::filesystem::create_directory(target.path.parent_path(), problem);
      check(problem);
    }
    const std::filesystem::path old = path_ / "old";
    const auto before = std::filesystem::status(target.path, problem);
    const bool replaces = std::filesystem::exists(before);
    if (replaces) {
      std::filesystem::permissions(store, before.permissions(), problem);
      move(target.path, old);
    }
    try {
      move(store, target.path);
      if (target.image) list_labels(target.path.parent_path(), target.image->version);
    } catch (...) {
      std::filesystem::rename(target.path, store, problem);
      if (replaces) std::filesystem::rename(old, target.path, problem);
      if (replaces && problem) path_.clear();  // it has the only copy
      throw;
    }
  }

 private:
  void check(const std::error_code& problem) const {
    if (problem) fail_file("write", plan_->path, problem.value());
  }

  void move(const std::filesystem::path& from, const std::filesystem::path& to) const {
    std::error_code problem;
    std::filesystem::rename(from, to, problem);
    check(problem);
  }

  const image_plan* plan_;
  std::filesystem::path path_;
};

}  // namespace clespan::detail
