#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include <clespan/base/host_array.hpp>
#include <clespan/io/tiff/options.hpp>

#include "image_arguments.hpp"

struct named_file {
  std::string role;
  std::filesystem::path path;
};

/// Throws io_error if an output is the image or another output, or cannot be written. This comes
/// before the work, so that a slip costs neither data nor time.
void check_outputs(const image_arguments& asked, const std::vector<named_file>& further = {});

/// What gives labels the image's spacing. It refers to `image`.
clespan::tiff_write_options spacing_of(const clespan::tiff_info& image);

/// The labels of a flat image are saved as 2D, so that other programs see the image's shape.
void write_labels(const std::filesystem::path& path,
                  const clespan::host_array<std::uint32_t, 3>& labels,
                  const clespan::tiff_info& image);

/// What makes `volume` the physical size of an object, which is an area in a flat image.
clespan::voxel_spacing measuring_spacing(const clespan::tiff_info& image);

/// Prints why the program failed, and returns its exit status.
int report_failure(const char* program, const std::exception& failure);
