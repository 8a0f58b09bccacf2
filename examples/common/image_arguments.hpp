#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include <clespan/io/options.hpp>

/// Which image to analyse, on which device, and where the results go. An empty path means none.
struct image_arguments {
  std::filesystem::path image;
  std::optional<std::size_t> channel;
  std::size_t time = 0;
  std::size_t series = 0;
  std::size_t level = 0;
  std::string axes;
  std::string device;
  std::filesystem::path labels;
  clespan::image_compression compression = clespan::image_compression::usual;
  std::filesystem::path csv;
  std::filesystem::path preview;

  [[nodiscard]] clespan::image_read_options part(std::size_t of_channel) const {
    return {of_channel, time, series, level, axes};
  }

  /// A file named after the image, beside the other results or else in the current folder.
  [[nodiscard]] std::filesystem::path default_output(const std::string& ending) const {
    std::filesystem::path folder = without_slash(labels.empty() ? csv : labels).parent_path();
    if (folder.filename() == "labels" && folder.parent_path().extension() == ".zarr") {
      folder = folder.parent_path().parent_path();
    }
    if (image.empty()) return folder / ("nuclei" + ending);
    const std::filesystem::path name =
        without_slash(std::filesystem::absolute(image).lexically_normal());
    return folder / ((name.extension() == ".gz" ? name.stem() : name).stem().string() + ending);
  }

 private:
  static std::filesystem::path without_slash(const std::filesystem::path& path) {
    return path.has_filename() ? path : path.parent_path();
  }
};
