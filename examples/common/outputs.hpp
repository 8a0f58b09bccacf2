#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <clespan/base/host_array.hpp>
#include <clespan/base/voxel_spacing.hpp>

#include "image_arguments.hpp"

struct named_file {
  std::string role;
  std::filesystem::path path;
};

/// Throws io_error if an output is the image or another output, or cannot be written. This comes
/// before the work, so that a slip costs neither data nor time.
void check_outputs(const image_arguments& asked, const std::vector<named_file>& further = {});

/// The labels of a flat image are saved as 2D, so that other programs see the image's shape.
void write_labels(const std::filesystem::path& path,
                  const clespan::host_array<std::uint32_t, 3>& labels,
                  const clespan::voxel_spacing& spacing = {}, const std::string& unit = {});
