#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include <clespan/io/image.hpp>

#include "image_arguments.hpp"

struct named_file {
  std::string role;
  std::filesystem::path path;
};

/// Throws io_error if an output is a part of the image, or is another output.
void require_separate(const clespan::image_info& image, const std::vector<named_file>& outputs);

/// Throws also if an output cannot be written. This comes before the work, so that a slip costs
/// neither data nor time.
void check_outputs(const image_arguments& asked, const clespan::image_info& image,
                   const std::vector<named_file>& further = {});

/// What makes labels lie on the image in a viewer. It refers to `image`.
clespan::image_write_options label_options(const image_arguments& asked,
                                           const clespan::image_info& image);

/// The labels of a flat image are saved as 2D, so that other programs see the image's shape.
void write_labels(const image_arguments& asked,
                  const clespan::device_array<std::uint32_t, 3>& labels,
                  const clespan::image_info& image);

/// What makes `volume` the physical size of an object, which is an area in a flat image.
clespan::voxel_spacing measuring_spacing(const clespan::image_info& image);

/// Prints why the program failed, and returns its exit status.
int report_failure(const char* program, const std::exception& failure);
