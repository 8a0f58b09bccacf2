#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

#include <clespan/io/image/impl/folder.hpp>
#include <clespan/io/image/impl/stack.hpp>
#include <clespan/io/image/read.hpp>

namespace clespan::detail {

inline std::shared_ptr<image_reader> open_several(const std::filesystem::path& name,
                                                  const folder_images& images, bool is_listed,
                                                  const image_read_options& options) {
  const std::vector<std::filesystem::path>& files = images.files;
  if (const auto open = functions_of(images.format).open_series)
    return open(name, files, is_listed, options);
  if (files.size() == 1) return open_file_of_any_format(files.front(), options);
  if (images.format == image_format::tiff) {
    // The files of one OME data set know their own order.
    const auto is_tiff = [](const auto& file) {
      return upper_case(file.extension().string()) != ".OME";
    };
    const auto first = std::find_if(files.begin(), files.end(), is_tiff);
    if (first != files.end() && open_file_of_any_format(*first, {})->info.files.size() > 1) {
      std::shared_ptr<image_reader> set = open_file_of_any_format(*first, options);
      const auto count =
          static_cast<std::size_t>(std::count_if(files.begin(), files.end(), is_tiff));
      if (set->info.files.size() == count || set->info.series > 1) return set;
      refuse_to_read(name,
                     {"'", first->filename().string(), "' is part of an OME data set of ",
                      set->info.files.size(), " files, not ", count, "; give that file alone"});
    }
  }
  if (!is_listed) require_one_sequence(name, files);
  return std::make_shared<stack_reader>(name, files, options);
}

CLESPAN_IO_DECL std::shared_ptr<image_reader> open_image(const image_files& files,
                                                         const image_read_options& options) {
  if (files.paths.empty()) fail<argument_error>({"cannot read an empty list of files"});
  const std::filesystem::path& path = files.paths.front();
  if (files.paths.size() > 1)
    return open_several(path, {required_format_of(path), files.paths}, true, options);
  std::error_code absent;
  if (std::filesystem::is_directory(path, absent) && !is_zarr_folder(path)) {
    return open_several(path, images_in(path), false, options);
  }
  return open_file_of_any_format(path, options);
}

}  // namespace clespan::detail
