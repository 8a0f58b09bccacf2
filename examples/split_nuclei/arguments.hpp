#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include "common/image_arguments.hpp"

/// What the command line asks for. Lengths are in pixel widths, whatever the spacing.
struct arguments : image_arguments {
  std::optional<std::size_t> measure;
  std::optional<float> waist;
  std::optional<float> min_size;
  float reach = 25;
  float z_step = 0;  ///< 0 takes the file's.
  bool keep_edges = false;
  bool keep_z_edges = false;
};

/// The arguments, or the status to exit with once help or an error has been printed.
std::variant<arguments, int> parse_arguments(int count, const char* const* words);
