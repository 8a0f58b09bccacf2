#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <clespan/io/options.hpp>
#include <clespan/ops/measure/property.hpp>
#include <clespan/ops/threshold/histogram_methods.hpp>

/// What the files of a folder are.
enum class folder_meaning : std::uint8_t { by_names, stack, separate };

/// Which images to analyse, how, on which device, and where the results go. An empty path means
/// none.
struct image_arguments {
  std::vector<std::filesystem::path> images;  ///< As they were given.
  folder_meaning folders = folder_meaning::by_names;
  std::filesystem::path image;  ///< The one at hand.
  bool is_one_of_many = false;  ///< Its rows then go into a table that they share.
  std::optional<std::size_t> channel;
  std::optional<std::size_t> time;  ///< Without it, all.
  std::size_t series = 0;
  std::size_t level = 0;
  std::string axes;
  std::string device;
  std::size_t memory = 0;  ///< The most bytes on the device; 0 for no limit.
  std::filesystem::path scratch;
  std::filesystem::path labels;
  clespan::image_compression compression = clespan::image_compression::usual;
  std::filesystem::path csv;
  std::filesystem::path preview;

  // Lengths are in pixel widths.
  std::optional<float> diameter;
  std::optional<float> sigma;
  std::optional<float> background;
  bool dark = false;
  std::optional<clespan::threshold_method> method;
  std::optional<double> level_given;  ///< A threshold in place of a method.
  std::vector<clespan::property> properties;

  [[nodiscard]] clespan::image_read_options part(std::size_t of_channel) const {
    return {of_channel, time.value_or(0), series, level, axes};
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
