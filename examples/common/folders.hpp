#pragma once

#include <filesystem>
#include <vector>

#include "image_arguments.hpp"

/// The images that a path stands for: itself, or those in a folder, in natural order.
std::vector<std::filesystem::path> images_of(const std::filesystem::path& path,
                                             folder_meaning meaning);
