#pragma once

// Which files of a folder are the slices of an image, and in what order.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/impl/natural_order.hpp>
#include <clespan/io/impl/words.hpp>

namespace clespan::detail {

struct folder_images {
  image_format format;
  std::vector<std::filesystem::path> files;  // in natural order
};

/// A slice that was cut off before its mark is still known by being numbered like the rest.
inline void add_namesakes(std::vector<std::filesystem::path>& slices,
                          const std::vector<std::filesystem::path>& others) {
  std::set<std::vector<std::string>> patterns;
  for (const auto& path : slices) patterns.insert(name_parts(path.filename().string()).texts);
  for (const auto& path : others) {
    if (patterns.contains(name_parts(path.filename().string()).texts)) slices.push_back(path);
  }
}

/// The images are only overviews if more files of an unknown format are numbered like slices.
inline void refuse_foreign_stack(const std::filesystem::path& folder, std::size_t images,
                                 const std::vector<std::filesystem::path>& others) {
  std::map<std::vector<std::string>, std::size_t> counts;
  for (const auto& path : others) {
    if (++counts[name_parts(path.filename().string()).texts] <= images) continue;
    refuse_to_read(folder, {"most of its files are of no known format, such as '",
                            path.filename().string(), "'; give the image's own name, or a list"});
  }
}

/// Hidden files, notes and other folders are no slices. DICOM files need not have an ending.
inline folder_images images_in(const std::filesystem::path& folder) {
  std::map<image_format, std::vector<std::filesystem::path>> found;
  std::vector<std::filesystem::path> others;
  std::error_code problem;
  for (const auto& entry : std::filesystem::directory_iterator(folder, problem)) {
    const std::filesystem::path& path = entry.path();
    const std::string name = upper_case(path.filename().string());
    std::error_code absent;
    if (name.starts_with('.') || entry.is_directory(absent)) continue;
    if (name.ends_with(".IMG") || name.ends_with(".IMG.GZ")) continue;  // its header stands for it
    std::optional<image_format> format = format_by_name(path);
    if (!format && entry.is_regular_file(absent) && entry.file_size(absent) > 0 &&
        format_by_content(path) == image_format::dicom) {
      format = image_format::dicom;
    }
    (format ? found[*format] : others).push_back(path);
  }
  if (problem) fail_file("read", folder, problem.value());
  if (found.empty()) refuse_to_read(folder, {"it is a folder without images, and no Zarr store"});
  if (found.contains(image_format::dicom)) add_namesakes(found[image_format::dicom], others);
  for (auto& entry : found) sort_naturally(entry.second);
  if (found.contains(image_format::dicom)) return {image_format::dicom, found[image_format::dicom]};
  if (found.size() > 1) {
    refuse_to_read(folder, {"it has images of several formats, such as '",
                            found.begin()->second.front().filename().string(), "' and '",
                            found.rbegin()->second.front().filename().string(),
                            "'; give a list of the slices"});
  }
  refuse_foreign_stack(folder, found.begin()->second.size(), others);
  return {found.begin()->first, found.begin()->second};
}

/// Whether two names that are not numbered alike still count: by their first number, or a letter.
inline bool names_count(const std::string& first, const std::string& second) {
  const name_parts before(first);
  const name_parts after(second);
  if (!before.numbers.empty() && !after.numbers.empty() && before.numbers[0] != after.numbers[0])
    return true;
  if (first.size() != second.size()) return false;
  std::size_t unlike = 0;
  for (std::size_t at = 0; at < first.size(); ++at) {
    if (first[at] != second[at]) ++unlike;
  }
  return unlike == 1;
}

/// Refuses names that show a missing slice, or more than one stack.
inline void require_one_sequence(const std::filesystem::path& folder,
                                 const std::vector<std::filesystem::path>& files) {
  std::vector<name_parts> names;
  std::set<std::vector<std::string>> patterns;
  for (const auto& file : files) patterns.insert(names.emplace_back(file.stem().string()).texts);
  const auto refuse = [&](std::string_view cause, std::size_t index) {
    refuse_to_read(
        folder, {cause, " '", files[index - 1].filename().string(), "' and '",
                 files[index].filename().string(), "'; to stack files as they are, give a list"});
  };
  if (patterns.size() == files.size()) {  // no two are numbered alike
    for (std::size_t index = 1; index < files.size(); ++index) {
      if (!names_count(files[index - 1].stem().string(), files[index].stem().string()))
        refuse("its names do not count slices, as", index);
    }
    return;
  }
  std::size_t field = SIZE_MAX;  // the first number that changes
  for (std::size_t index = 1; index < names.size(); ++index) {
    if (names[index].texts != names[0].texts)
      refuse("it has more than one stack, to judge by", index);
    const auto& own = names[index].numbers;
    const auto differs = std::mismatch(own.begin(), own.end(), names[0].numbers.begin()).first;
    if (differs == own.end()) refuse("one slice is there twice, as", index);
    field = (std::min)(field, static_cast<std::size_t>(differs - own.begin()));
  }
  std::vector<std::uint64_t> steps;
  for (std::size_t index = 1; index < names.size(); ++index) {
    const auto number = [&](std::size_t at) {
      return whole_in<std::uint64_t>(names[at].numbers[field]).value_or(0);
    };
    steps.push_back(number(index) - number(index - 1));
    if (steps.back() == 0) refuse("its names count along more than one axis, as in", index);
  }
  const auto [least, greatest] = std::minmax_element(steps.begin(), steps.end());
  if (*least != *greatest)
    refuse("slices are missing between", static_cast<std::size_t>(greatest - steps.begin()) + 1);
}

}  // namespace clespan::detail
