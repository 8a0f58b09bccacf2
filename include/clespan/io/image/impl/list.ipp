#pragma once

#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

#include <clespan/io/image/impl/identify.hpp>
#include <clespan/io/image/list.hpp>
#include <clespan/io/impl/natural_order.hpp>

namespace clespan {

CLESPAN_IO_DECL std::vector<std::filesystem::path> list_images(
    const std::filesystem::path& folder) {
  using namespace detail;
  if (is_zarr_folder(folder)) return {folder};
  std::vector<std::filesystem::path> images;
  std::error_code problem;
  for (const auto& entry : std::filesystem::directory_iterator(folder, problem)) {
    const std::filesystem::path& path = entry.path();
    const std::string name = upper_case(path.filename().string());
    if (name.starts_with('.') || name.ends_with(".IMG") || name.ends_with(".IMG.GZ")) continue;
    std::error_code absent;
    if (entry.is_directory(absent)) {
      if (is_zarr_folder(path)) images.push_back(path);
      continue;
    }
    const std::optional<image_format> format = format_by_name(path);
    const bool has_bytes = entry.is_regular_file(absent) && entry.file_size(absent) > 0;
    if (format ? format == image_format::dicom
               : has_bytes && format_by_content(path) == image_format::dicom)
      return {folder};
    if (format) images.push_back(path);
  }
  if (problem) fail_file("read", folder, problem.value());
  sort_naturally(images);
  return images;
}

}  // namespace clespan
