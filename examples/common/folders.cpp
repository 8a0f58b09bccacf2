#include "folders.hpp"

#include <algorithm>
#include <regex>
#include <string>

#include <clespan/io/image.hpp>

namespace cle = clespan;
namespace fs = std::filesystem;

namespace {

bool matches(const fs::path& path, const std::regex& pattern) {
  return std::regex_search(path.filename().string(), pattern);
}

/// As in OME-TIFF, whose files name each other.
bool is_part_of_a_set(const fs::path& image) {
  try {
    return std::ranges::count(cle::read_image_info(image).files, image.extension(),
                              &fs::path::extension) > 1;
  } catch (const cle::error&) {
    return false;
  }
}

}  // namespace

std::vector<fs::path> images_of(const fs::path& path, folder_meaning meaning) {
  if (meaning == folder_meaning::stack || !fs::is_directory(path)) return {path};
  std::vector<fs::path> images = cle::list_images(path);
  const std::regex own_output("_preview\\.png$");
  std::erase_if(images, [&](const fs::path& image) { return matches(image, own_output); });
  if (images.empty() || images.front() == path || is_part_of_a_set(images.front())) return {path};

  const std::regex slice("^[0-9]+\\.|((^|[^a-z])z|slice|plane|section)[-_ ]?[0-9]",
                         std::regex::icase);
  const auto is_slice = [&](const fs::path& image) { return matches(image, slice); };
  // A stack that cannot be read, as with a slice missing, must not pass for separate images.
  if (meaning == folder_meaning::by_names && std::ranges::all_of(images, is_slice)) return {path};
  return images;
}
