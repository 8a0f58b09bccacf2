#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include <clespan/io/tiff/options.hpp>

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
  std::filesystem::path csv;
  std::filesystem::path preview;

  [[nodiscard]] clespan::tiff_read_options part(std::size_t of_channel) const {
    return {of_channel, time, series, level, axes};
  }

  /// A file named after the image, beside the other results or else in the current folder.
  [[nodiscard]] std::filesystem::path default_output(const std::string& ending) const {
    const std::filesystem::path folder = (labels.empty() ? csv : labels).parent_path();
    return folder / ((image.empty() ? "nuclei" : image.stem().string()) + ending);
  }
};
